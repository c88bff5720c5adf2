#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "heatbath/error.hpp"
#include "host/model/host_array.hpp"
#include "host/model/lattice_shape.hpp"

namespace heatbath {

/// Reads a user's array of a few values for each site, whatever its type and memory order.
class SiteValues {
 public:
  /// The array has `site_axes` axes for the site, and perhaps one for the value: the last, or with
  /// `value_first` the first. Throws as HostArray does.
  SiteValues(std::string_view name, const ArrayView& array, int site_axes, bool value_first = false)
      : array_(name, array) {
    const auto axes = static_cast<int>(array.shape.size());
    for (int axis = 0; axis < axes; ++axis) {
      const int role = value_first ? (axis + site_axes) % axes : axis;
      strides_[role < site_axes ? role : 3] = array_.view().strides[axis];
    }
  }

  [[nodiscard]] double operator()(const Point& at, int value) const {
    return array_[at[0] * strides_[0] + at[1] * strides_[1] + at[2] * strides_[2] +
                  value * strides_[3]];
  }

 private:
  HostArray array_;
  std::array<std::int64_t, 4> strides_{};
};

/// As an index into the user's array: "(3, 14)".
inline std::string name_of(const Point& at, int axes) {
  return fmt::format("({})", fmt::join(at.begin(), at.begin() + axes, ", "));
}

}  // namespace heatbath
