#pragma once

#ifdef __CUDACC__
#include <curand_philox4x32_x.h>
#endif

#include <array>
#include <cstdint>

#include "kernels/jobs/streams.hpp"
#include "kernels/lanes/lanes.hpp"

namespace heatbath::HB_LANES {

using RandomWords = std::array<Bits, 4>;

/// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011), equal to cuRAND's on every back end. A
/// round waits for the one before, so several counters at once take little longer than one.
template <std::size_t N>
HB_INLINE std::array<RandomWords, N> philox(std::array<RandomWords, N> counters,
                                            std::uint64_t key) {
  auto key0 = static_cast<std::uint32_t>(key);
  auto key1 = static_cast<std::uint32_t>(key >> 32);
#ifdef __CUDACC__
  HB_UNROLL
  for (RandomWords& counter : counters) {
    const uint4 words =
        curand_Philox4x32_10({counter[0], counter[1], counter[2], counter[3]}, {key0, key1});
    counter = {words.x, words.y, words.z, words.w};
  }
#else
  // Each round exchanges the lanes of every word once, if the odd words start out exchanged.
  const auto exchange_odd_words = [&] {
    HB_UNROLL
    for (RandomWords& counter : counters) {
      counter = {counter[0], exchange_lanes(counter[1]), counter[2], exchange_lanes(counter[3])};
    }
  };
  exchange_odd_words();
  HB_UNROLL
  for (int round = 0; round < 10; ++round) {
    HB_UNROLL
    for (RandomWords& counter : counters) {
      const auto [low0, high0] = multiply_wide(counter[0], 0xD2511F53);
      const auto [low2, high2] = multiply_wide(counter[2], 0xCD9E8D57);
      counter = {high2 ^ (counter[1] ^ key0), low2, high0 ^ (counter[3] ^ key1), low0};
    }
    key0 += 0x9E3779B9;
    key1 += 0xBB67AE85;
  }
  exchange_odd_words();
#endif
  return counters;
}

HB_INLINE RandomWords philox(RandomWords counter, std::uint64_t key) {
  return philox(std::array<RandomWords, 1>{counter}, key)[0];
}

/// The random numbers of consecutive sites, one a lane, in one sweep of one chain.
class Random {
 public:
  /// Sites number below 2^40, and the lanes must not straddle a multiple of 2^32.
  HB_INLINE Random(const Clock& clock, Stream stream, std::uint32_t chain, std::uint64_t first_site)
      : seed_(clock.seed),
        site_(count_from(static_cast<std::uint32_t>(first_site))),
        place_(static_cast<std::uint32_t>(first_site >> 32) << 24 |
               static_cast<std::uint32_t>(stream) << 16),
        sweep_(clock.sweep),
        chain_(chain) {}

  /// Those of any sites below 2^32.
  HB_INLINE static Random of_sites(const Clock& clock, Stream stream, std::uint32_t chain,
                                   Bits sites) {
    Random random(clock, stream, chain, 0);
    random.site_ = sites;
    return random;
  }

  /// Those of later sites, short of the next multiple of 2^32.
  [[nodiscard]] HB_INLINE Random ahead(std::uint32_t sites) const {
    Random later = *this;
    later.site_ += sites;
    return later;
  }

  /// Block `draw` of the 65,536 that a site has.
  HB_INLINE RandomWords operator()(std::uint32_t draw = 0) const {
    return philox(counter(draw), seed_);
  }

  /// The first N blocks.
  template <std::size_t N>
  [[nodiscard]] HB_INLINE std::array<RandomWords, N> blocks() const {
    return blocks<N, 1>(0)[0];
  }

  /// The same for these sites and those some multiples of `step` ahead.
  template <std::size_t N, std::size_t Steps>
  [[nodiscard]] HB_INLINE std::array<std::array<RandomWords, N>, Steps> blocks(
      std::uint32_t step) const {
    std::array<RandomWords, Steps * N> words;
    HB_UNROLL
    for (std::uint32_t i = 0; i < Steps * N; ++i) words[i] = ahead(i / N * step).counter(i % N);
    words = philox(words, seed_);
    std::array<std::array<RandomWords, N>, Steps> by_step;
    HB_UNROLL
    for (std::uint32_t i = 0; i < Steps * N; ++i) by_step[i / N][i % N] = words[i];
    return by_step;
  }

  /// Block `draw` of these sites and of the next, for so many vectors in all.
  template <std::size_t Vectors>
  [[nodiscard]] HB_INLINE std::array<RandomWords, Vectors> across(std::uint32_t draw) const {
    std::array<RandomWords, Vectors> counters;
    HB_UNROLL
    for (std::uint32_t i = 0; i < Vectors; ++i) counters[i] = ahead(i * kLanes).counter(draw);
    return philox(counters, seed_);
  }

 private:
  [[nodiscard]] HB_INLINE RandomWords counter(std::uint32_t draw) const {
    return {site_, splat<Bits>(place_ | draw), splat<Bits>(sweep_), splat<Bits>(chain_)};
  }

  std::uint64_t seed_;
  Bits site_;
  std::uint32_t place_;
  std::uint32_t sweep_;
  std::uint32_t chain_;
};

}  // namespace heatbath::HB_LANES
