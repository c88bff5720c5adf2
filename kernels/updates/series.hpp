#pragma once

#include <array>
#include <cstdint>

#include "kernels/jobs/series.hpp"

namespace heatbath::HB_LANES {

template <std::size_t N>
HB_INLINE void add_draw(const SeriesSums& sums, std::int64_t chain,
                        const std::array<double, N>& draw) {
  double* product = sums.products + chain;
  HB_UNROLL
  for (std::size_t i = 0; i < N; ++i) {
    const auto batch = [&](int number) -> double& {
      return sums.batches[(number * N + i) * sums.row_length + chain];
    };
    HB_KEEP_ROLLED
    for (int merged = 0; sums.merges && merged < 2 * sums.batch; ++merged) {
      batch(merged) = merged < sums.batch ? batch(2 * merged) + batch(2 * merged + 1) : 0;
    }
    batch(sums.batch) += draw[i];
    HB_UNROLL
    for (std::size_t j = 0; j <= i; ++j, product += sums.row_length) *product += draw[i] * draw[j];
  }
}

}  // namespace heatbath::HB_LANES
