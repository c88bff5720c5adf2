#include "bench/lattice/plain_ising.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "bench/lattice/xoshiro.hpp"

namespace heatbath::bench {

SpinThresholds spin_thresholds(double beta) {
  SpinThresholds thresholds;
  for (int up = 0; up < 5; ++up) {
    thresholds[up] = static_cast<std::uint32_t>(0x1p32 / (1 + std::exp(-2 * beta * (2 * up - 4))));
  }
  return thresholds;
}

double mean_spin(std::span<const std::uint8_t> ups) {
  return 2 * std::accumulate(ups.begin(), ups.end(), 0.0) / static_cast<double>(ups.size()) - 1;
}

PlainIsing::PlainIsing(int side, double beta) : side_(side), thresholds_(spin_thresholds(beta)) {
  for (auto& colour : colours_) colour.assign(std::size_t{1} * side * (side / 2 + 2), 1);
  std::mt19937 seeder(1);
  for (auto& words : states_) std::ranges::generate(words, std::ref(seeder));
}

template <int Columns>
[[gnu::always_inline]] inline void PlainIsing::sweep_in_columns() {
  const int half = side_ / 2;
  const auto thresholds = thresholds_;
  auto states = states_;
  auto& [s0, s1, s2, s3] = states;
  for (int turn = 0; turn < 2 * side_; ++turn) {
    const int colour = turn / side_;
    const int y = turn % side_;
    const auto row = [&](int of, int down) {
      return &colours_[of][std::size_t{1} * ((y + down + side_) % side_) * (half + 2) + 1];
    };
    std::uint8_t* __restrict own = row(colour, 0);
    const std::uint8_t* above = row(1 - colour, -1);
    const std::uint8_t* level = row(1 - colour, 0);
    const std::uint8_t* below = row(1 - colour, 1);
    const std::uint8_t* beside = level + ((y + colour) % 2 == 0 ? -1 : 1);
    for (std::ptrdiff_t first = 0; first < half; first += Columns) {
#pragma GCC ivdep
      for (int k = 0; k < Columns; ++k) {
        const std::uint32_t random = xoshiro(s0[k], s1[k], s2[k], s3[k]);
        const std::ptrdiff_t i = first + k;
        const int up = above[i] + level[i] + below[i] + beside[i];
        // Selections vectorise, where a table would need a gather.
        const auto step = [&](int n) {
          return (thresholds[n] - thresholds[n - 1]) & -std::uint32_t{up >= n};
        };
        const std::uint32_t threshold =
            Columns == 1 ? thresholds[up] : thresholds[0] + step(1) + step(2) + step(3) + step(4);
        own[i] = random < threshold ? 1 : 0;
      }
    }
    own[-1] = own[half - 1];
    own[half] = own[0];
  }
  states_ = states;
}

void PlainIsing::sweep() { sweep_in_columns<1>(); }

void PlainIsing::sweep_vectorised() { sweep_in_columns<kColumns>(); }

#ifdef __x86_64__
void PlainIsing::sweep_avx2() { sweep_in_columns<kColumns>(); }

void PlainIsing::sweep_avx512() { sweep_in_columns<kColumns>(); }
#endif

}  // namespace heatbath::bench
