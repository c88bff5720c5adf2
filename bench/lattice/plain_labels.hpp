#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "bench/lattice/xoshiro.hpp"

namespace heatbath::bench {

/// An open square lattice of 8 labels with unary costs and the Potts cost, in scalar code:
/// precomputed weights, a lookup table and xoshiro128+.
class PlainLabels {
 public:
  static constexpr int kLabels = 8;

  /// `costs` is [row][column][label].
  PlainLabels(int side, std::span<const float> costs, double beta)
      : side_(side), labels_(std::size_t{1} * (side + 2) * (side + 2), kLabels) {
    weights_.reserve(costs.size());
    for (const float cost : costs) weights_.push_back(std::exp(-cost));
    for (int n = 0; n < 5; ++n) pulls_[n] = static_cast<float>(std::exp(beta * n));
  }

  /// In checkerboard order, so that no site waits for the one before.
  void sweep() {
    const int side = side_;
    const int stride = side + 2;
    const auto pulls = pulls_;
    Xoshiro random = random_;
    for (int turn = 0; turn < 2 * side; ++turn) {
      const int y = turn % side;
      std::uint8_t* row = &labels_[(y + 1) * stride + 1];
      const float* weights = &weights_[std::size_t{kLabels} * side * y];
      for (int x = (y + turn / side) % 2; x < side; x += 2) {
        const auto vote = [&](int step) { return std::uint64_t{1} << 4 * row[x + step]; };
        const std::uint64_t votes = vote(-stride) + vote(-1) + vote(1) + vote(stride);
        std::array<float, kLabels> sums;
        float total = 0;
        for (int k = 0; k < kLabels; ++k) {
          sums[k] = total += weights[x * kLabels + k] * pulls[votes >> 4 * k & 15];
        }
        const float target = random.uniform() * total;
        int label = 0;
        for (int k = 0; k < kLabels - 1; ++k) label += sums[k] <= target ? 1 : 0;
        row[x] = label;
      }
    }
    random_ = random;
  }

  [[nodiscard]] int label(int y, int x) const { return labels_[(y + 1) * (side_ + 2) + x + 1]; }

 private:
  int side_;
  std::vector<std::uint8_t> labels_;  ///< Inside a frame of kLabels, which is no label.
  std::vector<float> weights_;        ///< exp(-cost)
  std::array<float, 5> pulls_{};      ///< exp(beta x the neighbours that have the label)
  Xoshiro random_;
};

}  // namespace heatbath::bench
