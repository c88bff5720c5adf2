#pragma once

#include "host/denoise/photo_range.hpp"
#include "host/denoise/photo_view.hpp"

namespace heatbath {

/// The shares of a picture's values that look like impulses.
struct Impulses {
  double at_ends = 0;  ///< Salt and pepper.
  double between = 0;  ///< Hot pixels and the like.
  double beyond = 0;   ///< Those of them that are far outside the usual range.

  /// To show that values which stand out amid detail are impulses too. Those then stay, and no
  /// chain may take more.
  bool are_too_few = false;

  [[nodiscard]] double share() const { return at_ends + between; }
};

/// Marks those values as suspects. It errs towards too many, since a chain soon takes back a value
/// that fits but is slow to let go of one that does not.
/// Narrows the usual range to the rest.
Impulses find_impulses(PhotoView& view, PhotoRange& range, bool is_drawing);

}  // namespace heatbath
