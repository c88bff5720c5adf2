#pragma once

#include <array>
#include <vector>

#include "host/denoise/photo_range.hpp"
#include "host/denoise/photo_view.hpp"

namespace heatbath {

/// A value that stands apart from its neighbours.
struct LoneValue {
  int x;
  int y;
  int channel;
  float value;
  float ground;  ///< The median of its ring.
  bool is_amid_detail;
};

/// Finds them. A lens would have spread a real point over more than one pixel.
class LoneValues {
 public:
  LoneValues(const PhotoView& view, const PhotoRange& range);

  /// Those, but for suspects, whose gap from their ring, less so many at each end, is `times` what
  /// noise and detail commonly make. They are in the order of rows.
  [[nodiscard]] std::vector<LoneValue> find(int trimmed, double times) const;

  /// Whether a value's ring spans more than noise would make it. Beside a value far beyond the
  /// usual range, it must also span an eighth of its height.
  [[nodiscard]] bool is_amid_detail(int x, int y, int channel) const;

 private:
  [[nodiscard]] bool is_lone(int x, int y, int channel, int trimmed, double times) const;
  [[nodiscard]] bool has_halo(int x, int y, int channel, std::array<int, 2> axis) const;

  const PhotoView& view_;
  float reach_;
  double least_gap_;
  double calm_span_;
};

}  // namespace heatbath
