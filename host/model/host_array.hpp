#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "heatbath/array.hpp"

namespace heatbath {

/// A user's array where the host can read it: in place, or fetched from a device.
class HostArray {
 public:
  /// Throws InputError, with `name` in it, unless the shape and strides suit the values.
  HostArray(std::string_view name, ArrayView array);

  /// It has a stride for each axis.
  [[nodiscard]] const ArrayView& view() const { return view_; }

  [[nodiscard]] double operator[](std::int64_t place) const {
    return std::visit([=](auto values) -> double { return values[place]; }, view_.values);
  }

 private:
  ArrayView view_;
  std::shared_ptr<const void> fetched_;
};

/// The array's strides, whether it gives them or not. Throws as HostArray does.
std::vector<std::int64_t> checked_strides(std::string_view name, const ArrayView& array);

}  // namespace heatbath
