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
      strides_[role < site_axes ? role : kValueAxis] = array_.view().strides[axis];
    }
  }

  [[nodiscard]] double operator()(const Point& at, int value) const {
    return array_[place_of(at, value)];
  }

  /// Calls `visit(i, number)` with one value of each of so many sites, `step` apart along an axis.
  void along(const Point& first, int value, int direction, int step, int sites,
             const auto& visit) const {
    const std::int64_t place = place_of(first, value);
    const std::int64_t stride = step * strides_[direction];
    const auto walk = [&](auto values) {
      for (int i = 0; i < sites; ++i) visit(i, static_cast<double>(values[place + i * stride]));
    };
    std::visit(walk, array_.view().values);
  }

  /// The same with each value of one site.
  void at_site(const Point& at, int values, const auto& visit) const {
    along(at, 0, kValueAxis, 1, values, visit);
  }

 private:
  static constexpr int kValueAxis = 3;

  [[nodiscard]] std::int64_t place_of(const Point& at, int value) const {
    return at[0] * strides_[0] + at[1] * strides_[1] + at[2] * strides_[2] +
           value * strides_[kValueAxis];
  }

  HostArray array_;
  std::array<std::int64_t, 4> strides_{};
};

/// As an index into the user's array: "(3, 14)".
inline std::string name_of(const Point& at, int axes) {
  return fmt::format("({})", fmt::join(at.begin(), at.begin() + axes, ", "));
}

}  // namespace heatbath
