#include "host/denoise/mosaic.hpp"

#include <algorithm>
#include <array>

namespace heatbath {
namespace {

constexpr int kSide = 16;

/// The powers of a block's finest detail: of all of it, and of the part that is a steady pattern.
struct FinePower {
  double all = 0;
  double steady = 0;
};

/// Of stripes down, stripes across and a checkerboard, each taken from 3 x 3 pixels.
FinePower power_of_block(const Picture& picture, int left, int top) {
  constexpr std::array kWeights{1.0, 2.0, 1.0};
  FinePower power;
  for (const auto [across, down] : {std::array{1, 0}, {0, 1}, {1, 1}}) {
    double sum = 0;
    for (int i = 0; i < kSide * kSide; ++i) {
      double amplitude = 0;
      for (int tap = 0; tap < 9; ++tap) {
        const int x = left + i % kSide + tap % 3;
        const int y = top + i / kSide + tap / 3;
        const double sign = (across * x + down * y) % 2 == 0 ? 1 : -1;
        amplitude += sign * kWeights[tap % 3] * kWeights[tap / 3] * picture.at(x, y);
      }
      sum += amplitude;
      power.all += amplitude * amplitude;
    }
    power.steady += sum * sum / (kSide * kSide);
  }
  return power;
}

}  // namespace

bool is_mosaic(const Picture& picture) {
  constexpr int kMostAlongASide = 12;
  constexpr int kReach = kSide + 2;
  if (picture.channels != 1) return false;
  const auto step = [](int length) { return std::max(kSide, length / kMostAlongASide); };
  // Noise is steady for 3% of its power, and a thin line for 17%.
  int blocks = 0;
  int patterned = 0;
  for (int top = 0; top + kReach <= picture.height; top += step(picture.height)) {
    for (int left = 0; left + kReach <= picture.width; left += step(picture.width)) {
      const FinePower power = power_of_block(picture, left, top);
      blocks += power.all > 0 ? 1 : 0;
      patterned += power.steady > 0.4 * power.all && power.all > 0 ? 1 : 0;
    }
  }
  return patterned >= 3 && 4 * patterned > blocks;
}

}  // namespace heatbath
