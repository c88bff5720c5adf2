#pragma once

#include <array>
#include <cstdint>

#include "kernels/lanes/distributions.hpp"
#include "kernels/lanes/real_math.hpp"

namespace heatbath::HB_LANES {

/// The random numbers of the chains in a Real's lanes, dealt one after another. Every lane must ask
/// for the same draws in the same order, at most 65,536 blocks of them.
class Dice {
 public:
  HB_INLINE Dice(const Clock& clock, Stream stream, std::uint32_t first_chain)
      : clock_(clock), stream_(stream), first_chain_(first_chain) {
    // Nothing reads these before they are drawn, which a compiler cannot see.
    if constexpr (kLanes == 1) words_ = {}, spare_ = {};
  }

  /// On (0, 1), in steps of 2^-23.
  HB_INLINE Real uniform() {
    return take_one([](Bits bits) { return HB_LANES::uniform(bits); });
  }

  /// The logarithm of such a draw.
  HB_INLINE Real log_uniform() {
    return take_one([](Bits bits) { return log(HB_LANES::uniform(bits)); });
  }

  /// Standard. The tails end at 5.77.
  HB_INLINE Real normal() {
    has_spare_ = !has_spare_;
    if (!has_spare_) return to_real(spare_);
    if (left_ < 2) refill();
    Floats drawn;
    HB_UNROLL
    for (int i = 0; i < kRealFloats; ++i) {
      const auto pair = normal_pair(words_[i][0], words_[i][1]);
      drawn[i] = pair[0];
      spare_[i] = pair[1];
    }
    drop<2>();
    return to_real(drawn);
  }

  /// With the scale 1, by Marsaglia and Tsang's method. NaN unless the shape is positive.
  HB_INLINE Real gamma(const Real& shape) {
    const Real d = select(shape < 1, shape + 1, shape) - 1.0 / 3;
    const Real c = 1 / sqrt(9 * d);
    // Lanes need different numbers of tries, so those come from blocks that nothing else uses.
    const std::uint32_t ticket = next_block_++;
    Real drawn = select((shape > 0) & is_finite(shape), 0, kNotANumber);
    HB_KEEP_ROLLED
    for (std::uint32_t attempt = 1; any(drawn <= 0); ++attempt) {
      Floats normals;
      Floats heights;
      const Blocks words = blocks(attempt, ticket);
      HB_UNROLL
      for (int i = 0; i < kRealFloats; ++i) {
        normals[i] = normal_pair(words[i][0], words[i][1])[0];
        heights[i] = log(HB_LANES::uniform(words[i][2]));
      }
      const Real z = to_real(normals);
      const Real root = select(c * z > -1, fma(c, z, 1), 0x1p-100);
      const Real cube = root * root * root;
      const Truth fits = to_real(heights) < fma(d, 1 - cube + log(cube), 0.5 * z * z);
      drawn = select((drawn <= 0) & fits, d * cube, drawn);
    }
    const Real height = log_uniform();
    return any(shape < 1) ? select(shape < 1, drawn * exp(height / shape), drawn) : drawn;
  }

 private:
  using Blocks = std::array<RandomWords, kRealFloats>;

  [[nodiscard]] HB_INLINE Blocks blocks(std::uint32_t attempt, std::uint32_t draw) const {
    return Random(clock_, stream_, attempt, first_chain_).across<kRealFloats>(draw);
  }

  HB_INLINE void refill() {
    words_ = blocks(0, next_block_++);
    left_ = 4;
  }

  /// Moves the words along, since a GPU cannot index its registers.
  template <int Count>
  HB_INLINE void drop() {
    left_ -= Count;
    HB_UNROLL
    for (RandomWords& words : words_) {
      HB_UNROLL
      for (int i = 0; i + Count < 4; ++i) words[i] = words[i + Count];
    }
  }

  template <class Convert>
  HB_INLINE Real take_one(const Convert& convert) {
    if (left_ == 0) refill();
    Floats drawn;
    HB_UNROLL
    for (int i = 0; i < kRealFloats; ++i) drawn[i] = convert(words_[i][0]);
    drop<1>();
    return to_real(drawn);
  }

  Clock clock_;
  Stream stream_;
  std::uint32_t first_chain_;
  std::uint32_t next_block_ = 0;
  int left_ = 0;
  bool has_spare_ = false;
  Blocks words_;  ///< The first `left_` of each.
  Floats spare_;
};

}  // namespace heatbath::HB_LANES
