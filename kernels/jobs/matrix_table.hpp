#pragma once

#include <array>
#include <cstdint>

#include "kernels/portable.hpp"

namespace heatbath {

/// 32 symmetric 16 x 16 matrices, from which each lane picks its own. They are stored twice,
/// because lanes that permute and lanes that transpose want opposite layouts.
struct alignas(128) MatrixTable {
  static constexpr int kMatrices = 32;
  static constexpr int kOrder = 16;
  static constexpr std::uint32_t kIndexMask = kMatrices - 1;

  std::array<std::array<std::array<float, kOrder>, kOrder>, kMatrices> by_matrix;
  std::array<std::array<std::array<float, kMatrices>, kOrder>, kOrder> by_entry;

  void set(int matrix, int row, int column, float value) {
    by_matrix[matrix][row][column] = by_matrix[matrix][column][row] = value;
    by_entry[row][column][matrix] = by_entry[column][row][matrix] = value;
  }

  /// One entry of every matrix. Reading only the upper triangle halves the cache that they take.
  [[nodiscard]] HB_SHARED_INLINE const float* entry(int row, int column) const {
    return (row < column ? by_entry[row][column] : by_entry[column][row]).data();
  }
  [[nodiscard]] HB_SHARED_INLINE const float* row_of(std::uint32_t matrix, int row) const {
    return by_matrix[matrix & kIndexMask][row].data();
  }
};

}  // namespace heatbath
