#pragma once

#include <cstdint>
#include <span>
#include <variant>
#include <vector>

namespace heatbath {

/// The caller's numbers in any number of dimensions. They are not copied, and must outlive the call
/// that they are given to.
struct ArrayView {
  std::variant<std::span<const float>, std::span<const double>> values;
  std::vector<std::int64_t> shape;
  bool column_major = false;  ///< The first index changes fastest, as in Fortran.
};

}  // namespace heatbath
