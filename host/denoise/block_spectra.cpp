#include "host/denoise/block_spectra.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

namespace heatbath {
namespace {

constexpr int kSide = BlockSpectra::kSide;
using Samples = BlockSpectra::Samples;

/// The orthonormal cosine transform of each length: [length][sample * kSide + frequency].
const auto kBases = [] {
  std::array<Samples, kSide + 1> bases{};
  for (int length = 1; length <= kSide; ++length) {
    for (int i = 0; i < length; ++i) {
      for (int k = 0; k < length; ++k) {
        const double wave = std::cos(std::numbers::pi * k * (i + 0.5) / length);
        // Rounded, since the last bit of a cosine differs between processors.
        bases[length][i * kSide + k] = static_cast<float>(
            std::round(wave * std::sqrt((k == 0 ? 1.0 : 2.0) / length) * 1e6) / 1e6);
      }
    }
  }
  return bases;
}();

/// The transpose of a whole block's basis.
const Samples kInverse = [] {
  Samples inverse;
  for (int i = 0; i < kSide * kSide; ++i) inverse[i] = kBases[kSide][i % kSide * kSide + i / kSide];
  return inverse;
}();

/// Transforms the columns, and makes them the rows.
Samples transformed(const Samples& samples, const Samples& basis) {
  Samples result;
  for (int column = 0; column < kSide; ++column) {
    for (int k = 0; k < kSide; ++k) {
      float sum = 0;
      HB_UNROLL
      for (int i = 0; i < kSide; ++i) sum += samples[i * kSide + column] * basis[i * kSide + k];
      result[column * kSide + k] = sum;
    }
  }
  return result;
}

struct Rectangle {
  int left;
  int top;
  int width;
  int height;
};

struct BlockValues {
  float mean;
  double share_seen;
  bool is_clipped;
  Samples deviations{};  ///< Out of 255.
};

/// With NaN for what is missing, suspect or outside the block. Empty if a pixel is held, or outside
/// the view.
std::optional<Samples> values_of(const PhotoView& view, const Rectangle& block, int channel) {
  Samples values;
  values.fill(NAN);
  for (int row = 0; row < block.height; ++row) {
    for (int column = 0; column < block.width; ++column) {
      const int x = block.left + column;
      const int y = block.top + row;
      if (view.is_held(x, y) || view.is_outside(x, y)) return {};
      if (!view.is_suspect(x, y, channel)) values[row * kSide + column] = view.at(x, y, channel);
    }
  }
  return values;
}

/// Gaps take the block's mean, and the rest are raised by what they and clipping take away. Empty
/// if the block has a held pixel, or too little to go by.
std::optional<BlockValues> read_block(const PhotoView& view, const PhotoRange& range,
                                      const Rectangle& block, int channel) {
  const std::optional<Samples> values = values_of(view, block, channel);
  if (!values) return {};
  int seen = 0;
  int clipped = 0;
  double sum = 0;
  for (const float value : *values) {
    if (std::isnan(value)) continue;
    ++seen;
    clipped += range.is_clipped(value) ? 1 : 0;
    sum += value;
  }
  const double count = block.width * block.height;
  if (seen < std::max(2.0, 0.08 * count) || clipped > 0.9 * seen) return {};

  const double kept = (seen - 1) / (count - 1) * variance_kept(1.0 * clipped / seen);
  const auto scale = static_cast<float>(1 / (range.usual.unit() * std::sqrt(kept)));
  BlockValues result{static_cast<float>(sum / seen), seen / count, clipped > 0.05 * seen};
  std::ranges::transform(*values, result.deviations.begin(), [&](float value) {
    return std::isnan(value) ? 0 : (value - result.mean) * scale;
  });
  return result;
}

}  // namespace

BlockSpectra::BlockSpectra(const PhotoView& view, const PhotoRange& range)
    : view_(view),
      range_(range),
      channels_(view.channels()),
      width_(std::min(view.width(), kSide)),
      height_(std::min(view.height(), kSide)),
      is_of_icon_(view.is_icon()) {
  constexpr int kMostBlocks = 12'000;
  spectra_.reserve(static_cast<std::size_t>(kMostBlocks) * channels_);
  const int step = std::max(kSide / 2, view.step_for(kMostBlocks));
  for (int top = 0; top + height_ <= view.height(); top += step) {
    for (int left = 0; left + width_ <= view.width(); left += step) {
      add_block(left, top);
    }
  }
}

void BlockSpectra::add_block(int left, int top) {
  Colour means{};
  double seen = 0;
  bool is_clipped = false;
  for (int channel = 0; channel < channels_; ++channel) {
    const auto read = read_block(view_, range_, {left, top, width_, height_}, channel);
    if (!read) {
      spectra_.resize(means_.size() * channels_);
      return;
    }
    means[channel] = read->mean;
    is_clipped |= read->is_clipped;
    seen += read->share_seen / channels_;
    spectra_.push_back(transformed(transformed(read->deviations, kBases[height_]), kBases[width_]));
  }
  corners_.push_back({left, top});
  means_.push_back(means);
  are_clipped_.push_back(is_clipped);
  seen_ += seen;
}

/// A thin block has its highest frequencies where a whole one does.
BlockSpectra::Coefficients BlockSpectra::coefficients(Frequencies ring,
                                                      std::optional<int> half) const {
  const int highest = width_ + height_ - 2;
  Coefficients some;
  for (int v = 0; v < height_; ++v) {
    for (int u = 0; u < width_; ++u) {
      const int scaled = kHigh.last * (u + v);
      if (scaled < ring.first * highest || scaled > ring.last * highest) continue;
      if (!half || (u + v / 2) % 2 == *half) some.push_back(kSide * v + u);
    }
  }
  return some;
}

float BlockSpectra::energy(int block, const Coefficients& some, const Power& power) const {
  if (channels_ == 1) return power.first[0] * power.second[0] * energy(block, some, 0);
  const Samples* spectra = &spectra_[static_cast<std::size_t>(block) * channels_];
  float sum = 0;
  for (const int k : some) {
    const Colour amplitudes{spectra[0][k], spectra[1][k], spectra[2][k]};
    sum += mixed(power.first, amplitudes) * mixed(power.second, amplitudes);
  }
  return sum;
}

float BlockSpectra::energy(int block, const Coefficients& some, int channel) const {
  const Samples& spectrum = spectra_[static_cast<std::size_t>(block) * channels_ + channel];
  float sum = 0;
  for (const int k : some) sum += spectrum[k] * spectrum[k];
  return sum;
}

Samples BlockSpectra::deviations(int block, const Colour& mix) const {
  Samples spectrum{};
  for (int channel = 0; channel < channels_; ++channel) {
    const Samples& own = spectra_[static_cast<std::size_t>(block) * channels_ + channel];
    for (std::size_t k = 0; k < own.size(); ++k) spectrum[k] += mix[channel] * own[k];
  }
  return transformed(transformed(spectrum, kInverse), kInverse);
}

std::optional<BlockSpectra::WideSamples> BlockSpectra::surroundings(int block,
                                                                    const Colour& mix) const {
  if (std::min(view_.width(), view_.height()) < kWideSide) return {};
  const int left = std::clamp(corners_[block][0] - kSide / 2, 0, view_.width() - kWideSide);
  const int top = std::clamp(corners_[block][1] - kSide / 2, 0, view_.height() - kWideSide);
  WideSamples samples{};
  for (int channel = 0; channel < channels_; ++channel) {
    for (int quarter = 0; mix[channel] != 0 && quarter < 4; ++quarter) {
      const int x = kSide * (quarter % 2);
      const int y = kSide * (quarter / 2);
      const auto read = read_block(view_, range_, {left + x, top + y, kSide, kSide}, channel);
      if (!read) return {};
      const auto step =
          static_cast<float>((read->mean - means_[block][channel]) / range_.usual.unit());
      for (int i = 0; i < kSide * kSide; ++i) {
        samples[(y + i / kSide) * kWideSide + x + i % kSide] +=
            mix[channel] * (step + read->deviations[i]);
      }
    }
  }
  return samples;
}

}  // namespace heatbath
