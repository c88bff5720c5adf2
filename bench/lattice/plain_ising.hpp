#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace heatbath::bench {

/// The chance of +1 as a fraction of 2^32, by the neighbours that are +1.
using SpinThresholds = std::array<std::uint32_t, 5>;
SpinThresholds spin_thresholds(double beta);

/// Of spins held as 1 for +1 and 0 for -1.
double mean_spin(std::span<const std::uint8_t> ups);

/// A periodic square lattice with a byte a spin, a lookup table and xoshiro128+.
class PlainIsing {
 public:
  /// `side` is a multiple of 128.
  PlainIsing(int side, double beta);

  void sweep();

  /// The same with a generator for each of 64 columns, which the compiler vectorises.
  void sweep_vectorised();
#ifdef __x86_64__
  [[gnu::target("avx2")]] void sweep_avx2();
  [[gnu::target("avx512vl,avx512dq,avx512bw")]] void sweep_avx512();
#endif

  [[nodiscard]] double magnetization() const { return mean_spin(colours_[0]); }

 private:
  static constexpr int kColumns = 64;

  template <int Columns>
  void sweep_in_columns();

  int side_;
  SpinThresholds thresholds_;
  std::array<std::vector<std::uint8_t>, 2>
      colours_;  ///< Each row has a copy of either end beside it.
  std::array<std::array<std::uint32_t, kColumns>, 4> states_{};
};

}  // namespace heatbath::bench
