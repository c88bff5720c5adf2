#pragma once

#include <array>
#include <cstdint>

#include "kernels/jobs/series.hpp"

namespace heatbath::HB_LANES {

template <std::size_t N>
HB_INLINE void add_draw(const SeriesSums& sums, std::int64_t chain,
                        const std::array<double, N>& draw) {
  constexpr std::size_t kProducts = N * (N + 1) / 2;
  const auto batch = [&](int number, std::size_t i) -> double& {
    return sums.batches[(number * N + i) * sums.row_length + chain];
  };
  const auto product = [&](std::size_t p) -> double& {
    return sums.products[p * sums.row_length + chain];
  };
  HB_KEEP_ROLLED
  for (int merged = 0; sums.merges && merged < 2 * sums.batch; ++merged) {
    for (std::size_t i = 0; i < N; ++i) {
      batch(merged, i) = merged < sums.batch ? batch(2 * merged, i) + batch(2 * merged + 1, i) : 0;
    }
  }
  // All the loads come before the stores, or a GPU would wait for each in turn.
  std::array<double, N> totals;
  std::array<double, kProducts> products;
  HB_UNROLL
  for (std::size_t i = 0, p = 0; i < N; ++i) {
    totals[i] = batch(sums.batch, i) + draw[i];
    HB_UNROLL
    for (std::size_t j = 0; j <= i; ++j, ++p) products[p] = product(p) + draw[i] * draw[j];
  }
  HB_UNROLL
  for (std::size_t i = 0; i < N; ++i) batch(sums.batch, i) = totals[i];
  HB_UNROLL
  for (std::size_t p = 0; p < kProducts; ++p) product(p) = products[p];
}

}  // namespace heatbath::HB_LANES
