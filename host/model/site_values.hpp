#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>

#include "heatbath/array.hpp"
#include "heatbath/error.hpp"
#include "host/model/lattice_shape.hpp"

namespace heatbath {

/// Reads a user's array of a few values for each site, whatever its type and memory order.
class SiteValues {
 public:
  /// The array has `site_axes` axes for the site, and perhaps one for the value: the last, or with
  /// `value_first` the first. Throws InputError, with `name` in it, if its size is not its shape's.
  SiteValues(std::string_view name, const ArrayView& array, int site_axes,
             bool value_first = false) {
    const auto axes = static_cast<int>(array.shape.size());
    double size = 1;
    for (int step = 0; step < axes; ++step) {
      const int axis = array.column_major ? step : axes - 1 - step;
      const int role = value_first ? (axis + site_axes) % axes : axis;
      strides_[role < site_axes ? role : 3] = static_cast<std::int64_t>(size);
      size *= static_cast<double>(array.shape[axis]);
    }
    const auto given = std::visit([](auto values) { return values.size(); }, array.values);
    if (static_cast<double>(given) != size) {
      throw InputError(fmt::format("{} of shape {} cannot have {} values", name,
                                   fmt::join(array.shape, "x"), given));
    }
    std::visit([this](auto values) { point_at(values.data()); }, array.values);
  }

  [[nodiscard]] double operator()(const Point& at, int value) const {
    const std::int64_t index =
        at[0] * strides_[0] + at[1] * strides_[1] + at[2] * strides_[2] + value * strides_[3];
    return floats_ != nullptr ? floats_[index] : doubles_[index];
  }

 private:
  void point_at(const float* values) { floats_ = values; }
  void point_at(const double* values) { doubles_ = values; }

  const float* floats_ = nullptr;
  const double* doubles_ = nullptr;
  std::array<std::int64_t, 4> strides_{};
};

/// As an index into the user's array: "(3, 14)".
inline std::string name_of(const Point& at, int axes) {
  return fmt::format("({})", fmt::join(at.begin(), at.begin() + axes, ", "));
}

}  // namespace heatbath
