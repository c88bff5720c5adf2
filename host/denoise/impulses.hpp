#pragma once

#include "host/denoise/photo_range.hpp"
#include "host/denoise/photo_view.hpp"

namespace heatbath {

/// The shares of a picture's values that look like impulses.
struct Impulses {
  double at_ends = 0;  ///< Salt and pepper.
  double between = 0;  ///< Hot pixels and the like.

  [[nodiscard]] double share() const { return at_ends + between; }
};

/// Marks those values as suspects. It errs towards too many, since a chain soon takes back a value
/// that fits but is slow to let go of one that does not.
Impulses find_impulses(PhotoView& view, const PhotoRange& range, bool is_drawing);

/// Whether the values take few levels, as counts of a few photons do. An end of their range is then
/// a count like any other, neither clipped nor an impulse.
bool has_few_levels(const PhotoView& view);

}  // namespace heatbath
