#include "host/denoise/photo_parts.hpp"

#include <algorithm>
#include <cmath>

#include "host/model/photo_field.hpp"

namespace heatbath {
namespace {

constexpr int kOverlap = PhotoPart::kOverlap;

/// Rises smoothly from 0 to 1 over the overlap, so that a part's edge counts for next to nothing.
float fade(int i) {
  if (i >= kOverlap) return 1;
  const float t = (static_cast<float>(i) + 0.5F) / kOverlap;
  return t * t * (3 - 2 * t);
}

std::vector<PhotoPart::Span> cut_axis(int length, int longest) {
  const int count = length <= longest ? 1 : ceil_div(length - kOverlap, longest - kOverlap);
  const auto start = [&](int part) {
    return static_cast<int>(std::int64_t{length - kOverlap} * part / count);
  };
  std::vector<PhotoPart::Span> spans;
  spans.reserve(count);
  for (int part = 0; part < count; ++part) {
    spans.push_back(
        {start(part), start(part + 1) + kOverlap - start(part), part > 0, part + 1 < count});
  }
  return spans;
}

}  // namespace

float PhotoPart::Span::weight(int i) const {
  return (fades_in ? fade(i) : 1) * (fades_out ? fade(count - 1 - i) : 1);
}

/// A grid pads each row by a tile's width, so a narrow part lies down.
PhotoPart::PhotoPart(Span across, Span down)
    : across_(across),
      down_(down),
      lies_down_(across.count < std::min(down.count, PhotoField::kOneTileWidth)) {}

std::vector<PhotoPart> cut_into_parts(int width, int height, int most_pixels) {
  const int side = std::max(static_cast<int>(std::sqrt(most_pixels)), 4 * kOverlap);
  const auto longest = [&](int other) {
    return std::max(side, most_pixels / (other + 2 * PhotoPart::kMargin));
  };
  std::vector<PhotoPart> parts;
  for (const PhotoPart::Span& down : cut_axis(height, longest(width))) {
    for (const PhotoPart::Span& across : cut_axis(width, longest(height))) {
      parts.emplace_back(across, down);
    }
  }
  return parts;
}

}  // namespace heatbath
