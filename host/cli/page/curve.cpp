#include "cli/page/curve.hpp"

#include <fmt/format.h>

#include <array>
#include <span>

#include "heatbath/error.hpp"

namespace heatbath::cli {
namespace {

constexpr int kColumnWidth = kCanvasSide / 800;
constexpr int kCapWidth = kCanvasSide / 64;

/// One value of a curve. Only a histogram's has a width.
struct Datum {
  Wide left, right, y, error;

  [[nodiscard]] bool finite() const { return std::isfinite(left + right + y); }
};

Datum datum(const Curve& curve, std::size_t index) {
  const double error = curve.error.empty() ? 0 : std::abs(curve.error[index]);
  return {curve.x[index], curve.x[curve.style == Curve::Style::steps ? index + 1 : index],
          curve.y[index], std::isfinite(error) ? error : 0};
}

struct Point {
  long x, y;
};

/// Points with no gap between them.
using Stretch = std::vector<Point>;

struct Canvas {
  const Axis& x;
  const Axis& y;

  [[nodiscard]] Point at(Wide across, Wide up) const {
    return {std::lround(kCanvasSide * x.position(across)),
            std::lround(kCanvasSide * (1 - y.position(up)))};
  }
};

std::vector<Stretch> stretches(const Curve& curve, const Canvas& canvas) {
  std::vector<Stretch> all;
  bool after_gap = true;
  for (std::size_t index = 0; index < curve.y.size(); ++index) {
    const Datum value = datum(curve, index);
    if (value.finite()) {
      Stretch& stretch = after_gap ? all.emplace_back() : all.back();
      stretch.push_back(canvas.at(value.left, value.y));
      if (curve.style == Curve::Style::steps) stretch.push_back(canvas.at(value.right, value.y));
    }
    after_gap = !value.finite();
  }
  return all;
}

/// A run of points within one narrow column keeps only its ends and its extremes, so that a long
/// trace looks the same in far fewer bytes.
std::string coordinates(std::span<const Point> points) {
  std::string text;
  for (auto first = points.begin(); first != points.end();) {
    const auto end = std::find_if(first, points.end(), [&](Point point) {
      return point.x / kColumnWidth != first->x / kColumnWidth;
    });
    const auto [top, bottom] = std::ranges::minmax_element(first, end, {}, &Point::y);
    const std::array kept = {first, std::min(top, bottom), std::max(top, bottom), end - 1};
    for (std::size_t index = 0; index < kept.size(); ++index) {
      if (index > 0 && kept[index] == kept[index - 1]) continue;
      text += fmt::format(" {},{}", kept[index]->x, kept[index]->y);
    }
    first = end;
  }
  return text;
}

/// Strokes too short to see, whose round ends stay round however the canvas is stretched.
std::string dots(std::span<const Point> points) {
  std::string text;
  for (const Point point : points) text += fmt::format("M{},{}h.1", point.x, point.y);
  return text;
}

std::string error_bars(const Curve& curve, const Canvas& canvas) {
  std::string text;
  for (std::size_t index = 0; index < curve.error.size(); ++index) {
    const Datum value = datum(curve, index);
    if (!value.finite() || value.error == 0) continue;
    const Wide middle = (value.left + value.right) / 2;
    const Point top = canvas.at(middle, value.y + value.error);
    const Point bottom = canvas.at(middle, value.y - value.error);
    text += fmt::format("M{0},{1}V{2}M{3},{1}h{4}M{3},{2}h{4}", top.x, top.y, bottom.y,
                        top.x - kCapWidth / 2, kCapWidth);
  }
  return text;
}

std::string path(std::string_view kind, std::string_view commands) {
  return commands.empty() ? "" : fmt::format(R"(<path class="{}" d="{}"/>)", kind, commands);
}

}  // namespace

void include_curve(const Curve& curve, Range& x, Range& y) {
  const bool steps = curve.style == Curve::Style::steps;
  const std::size_t count = curve.y.size();
  const bool x_matches =
      curve.x.size() == count + (steps ? 1 : 0) || (count == 0 && curve.x.empty());
  if (!x_matches || (!curve.error.empty() && curve.error.size() != count)) {
    throw Error(fmt::format("cannot plot a curve with {} values of x, {} of y and {} errors",
                            curve.x.size(), count, curve.error.size()));
  }
  for (std::size_t index = 0; index < count; ++index) {
    const Datum value = datum(curve, index);
    // A gap at either end of a curve shows only if the axis reaches it.
    x.include(value.left);
    x.include(value.right);
    if (!value.finite()) continue;
    y.include(value.y - value.error);
    y.include(value.y + value.error);
    if (steps) y.include(0);
  }
}

std::string draw_curve(const Curve& curve, const Axis& x, const Axis& y) {
  const Canvas canvas{x, y};
  std::string areas;
  std::string lines;
  std::string markers;
  for (const Stretch& stretch : stretches(curve, canvas)) {
    if (curve.style == Curve::Style::steps) {
      const long base = canvas.at(x.range.low, 0).y;
      areas += fmt::format("M{},{}{}V{}", stretch.front().x, base, coordinates(stretch), base);
      continue;
    }
    if (stretch.size() > 1) lines += fmt::format("M{}", coordinates(stretch));
    if (stretch.size() == 1 || curve.style == Curve::Style::points) markers += dots(stretch);
  }
  const bool thin = curve.style == Curve::Style::points || curve.y.size() > 500;
  return path("area", areas) + path(thin ? "thin line" : "line", lines) +
         path("bars", error_bars(curve, canvas)) + path("dots", markers);
}

}  // namespace heatbath::cli
