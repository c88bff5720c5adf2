#pragma once

#include "host/denoise/photo_range.hpp"
#include "host/denoise/photo_view.hpp"

namespace heatbath {

/// The shares of a picture's values that look like impulses.
struct Impulses {
  double at_ends = 0;  ///< Salt and pepper.
  double between = 0;  ///< Hot pixels and the like.
  double beyond = 0;   ///< Those of them that are far outside the usual range.

  /// Some of the picture's own values look like them, or there are too few to tell. Only the sure
  /// ones are then suspects, and no chain may take more.
  bool resemble_detail = false;

  [[nodiscard]] double share() const { return at_ends + between; }
};

/// Marks those values as suspects. It errs towards too many, since a chain soon takes back a value
/// that fits but is slow to let go of one that does not.
/// Narrows the usual range to the rest.
Impulses find_impulses(PhotoView& view, PhotoRange& range, bool is_drawing);

}  // namespace heatbath
