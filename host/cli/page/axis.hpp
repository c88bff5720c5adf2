#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <vector>

namespace heatbath::cli {

/// Wide enough in exponent that sums and tenths of doubles neither overflow nor vanish.
using Wide = long double;

/// The least interval that holds the finite values it was given.
struct Range {
  Wide low = std::numeric_limits<Wide>::infinity();
  Wide high = -std::numeric_limits<Wide>::infinity();

  [[nodiscard]] bool empty() const { return low > high; }

  void include(Wide value) {
    if (!std::isfinite(value)) return;
    low = std::min(low, value);
    high = std::max(high, value);
  }
};

struct Tick {
  double position = 0;
  std::string label;  ///< In ASCII, and at most 10 characters.
};

struct Axis {
  Range range;
  std::vector<Tick> ticks;  ///< 3 to 8 of them, at multiples of 1, 2 or 5 times a power of ten.
  std::string origin;       ///< What the labels count from, if in full they would be too long.

  /// From 0 at the low end to 1 at the high end.
  [[nodiscard]] double position(Wide value) const {
    return static_cast<double>((value - range.low) / (range.high - range.low));
  }

  [[nodiscard]] std::size_t longest_label() const;
};

/// An axis that holds `data` with a margin. It has no ticks if `data` is empty.
Axis make_axis(Range data);

}  // namespace heatbath::cli
