#include "host/denoise/thin_lines.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "host/model/lattice_shape.hpp"

namespace heatbath {
namespace {

/// Once round a pixel. The even ones share a side with it.
constexpr std::array<Point, 8> kRing{
    {{0, 1}, {1, 1}, {1, 0}, {1, -1}, {0, -1}, {-1, -1}, {-1, 0}, {-1, 1}}};

/// Whether a pixel's like neighbours fall into separate groups without it.
bool is_link(const std::array<bool, 8>& alike) {
  int groups = 0;
  for (int side = 0; side < 8; side += 2) {
    if (!alike[side] && (alike[side + 1] || alike[(side + 2) % 8])) ++groups;
  }
  return groups > 1;
}

}  // namespace

std::vector<std::int64_t> thin_line_pixels(const std::vector<std::uint8_t>& labels, int width,
                                           double noise) {
  // There are about 6.8^n connected shapes of n pixels, so noise draws one with about this chance
  // to the power n.
  const double a_pixel = 6.8 * noise;
  if (a_pixel > 0.7) return {};
  const auto long_enough = static_cast<std::size_t>(2 + std::log(1e-3) / std::log(a_pixel));

  const LatticeShape shape(std::array<std::int64_t, 2>{std::ssize(labels) / width, width}, false);
  const auto is_alike = [&](const Point& at, const Point& step) {
    const auto other = shape.neighbour(at, step);
    return other && labels[shape.index(*other)] == labels[shape.index(at)];
  };
  const auto is_long = [&](const Point& start) {
    std::vector<Point> part{start};
    for (std::size_t next = 0; next < part.size() && part.size() < long_enough; ++next) {
      for (const Point& step : kRing) {
        const Point other{part[next][0] + step[0], part[next][1] + step[1]};
        if (is_alike(part[next], step) && std::ranges::count(part, other) == 0)
          part.push_back(other);
      }
    }
    return part.size() >= long_enough;
  };
  std::vector<std::int64_t> pixels;
  shape.for_each_point([&](const Point& at) {
    std::array<bool, 8> alike{};
    std::ranges::transform(kRing, alike.begin(),
                           [&](const Point& step) { return is_alike(at, step); });
    if (is_link(alike) && is_long(at)) pixels.push_back(shape.index(at));
  });
  return pixels;
}

}  // namespace heatbath
