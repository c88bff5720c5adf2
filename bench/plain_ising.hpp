#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace heatbath::bench {

/// The yardstick: a periodic square lattice with a byte a spin, a lookup table and xoshiro128+.
class PlainIsing {
 public:
  /// `side` is a multiple of 128.
  PlainIsing(int side, double beta);

  void sweep();

  /// The same with a generator for each of 64 columns, which the compiler vectorises.
  void sweep_vectorised();

  [[nodiscard]] double magnetization() const;

 private:
  static constexpr int kColumns = 64;

  template <int Columns>
  void sweep_in_columns();

  int side_;
  std::array<std::uint32_t, 5> thresholds_{};  ///< Of +1, by the neighbours that are +1.
  std::array<std::vector<std::uint8_t>, 2>
      colours_;  ///< Each row has a copy of either end beside it.
  std::array<std::array<std::uint32_t, kColumns>, 4> states_{};
};

}  // namespace heatbath::bench
