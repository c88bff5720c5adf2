#include "host/denoise/block_spectra.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

namespace heatbath {
namespace {

constexpr int kSide = BlockSpectra::kSide;
using Samples = std::array<float, std::size_t{kSide} * kSide>;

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

/// Transforms the columns, and makes them the rows.
Samples transformed(const Samples& samples, int length) {
  Samples result{};
  for (int column = 0; column < kSide; ++column) {
    for (int i = 0; i < length; ++i) {
      for (int k = 0; k < kSide; ++k) {
        result[column * kSide + k] += samples[i * kSide + column] * kBases[length][i * kSide + k];
      }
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
  Samples deviations{};  ///< Out of 255.
};

/// Gaps take the block's mean, and the rest are raised by what they and clipping take away. Empty
/// if the block has a held pixel, or too little to go by.
std::optional<BlockValues> read_block(const PhotoView& view, const PhotoRange& range,
                                      const Rectangle& block, int channel) {
  const int count = block.width * block.height;
  Samples values{};
  double seen = 0;
  double clipped = 0;
  double sum = 0;
  for (int i = 0; i < count; ++i) {
    const int x = block.left + i % block.width;
    const int y = block.top + i / block.width;
    if (view.is_held(x, y)) return {};
    values[i] = view.is_suspect(x, y, channel) ? NAN : view.at(x, y, channel);
    if (std::isnan(values[i])) continue;
    ++seen;
    clipped += range.is_clipped(values[i]) ? 1 : 0;
    sum += values[i];
  }
  if (seen < std::max(2.0, 0.08 * count) || clipped > 0.9 * seen) return {};

  const double kept = (seen - 1) / (count - 1) * variance_kept(clipped / seen);
  const double unit = range.usual.unit() * std::sqrt(kept);
  BlockValues result{static_cast<float>(sum / seen)};
  for (int i = 0; i < count; ++i) {
    if (std::isnan(values[i])) continue;
    result.deviations[i / block.width * kSide + i % block.width] =
        static_cast<float>((values[i] - sum / seen) / unit);
  }
  return result;
}

}  // namespace

BlockSpectra::BlockSpectra(const PhotoView& view, const PhotoRange& range)
    : range_(range),
      width_(std::min(view.width(), kSide)),
      height_(std::min(view.height(), kSide)) {
  constexpr double kMostBlocks = 12'000;
  const int step = std::max(kSide / 2, view.step_for(kMostBlocks));
  for (int top = 0; top + height_ <= view.height(); top += step) {
    for (int left = 0; left + width_ <= view.width(); left += step) add_block(view, left, top);
  }
}

void BlockSpectra::add_block(const PhotoView& view, int left, int top) {
  Block block;
  for (int channel = 0; channel < view.channels(); ++channel) {
    const auto read = read_block(view, range_, {left, top, width_, height_}, channel);
    if (!read) return;
    const Samples spectrum = transformed(transformed(read->deviations, height_), width_);
    block.mean[channel] = read->mean;
    for (int k = 0; k < kSide * kSide; ++k) {
      block.coefficients[k][channel] = spectrum[k];
      for (int half = 0; half < 2; ++half) {
        if (is_in(kDetail, half, k)) block.detail[half] += double{spectrum[k]} * spectrum[k];
      }
    }
  }
  blocks_.push_back(block);
}

/// A thin block has its highest frequencies where a whole one does.
bool BlockSpectra::is_in(Frequencies ring, int half, int coefficient) const {
  const int u = coefficient % kSide;
  const int v = coefficient / kSide;
  const int highest = width_ + height_ - 2;
  return u < width_ && v < height_ && (u + v / 2) % 2 == half &&
         kHigh.last * (u + v) >= ring.first * highest &&
         kHigh.last * (u + v) <= ring.last * highest;
}

std::array<BlockSpectra::Blocks, NoiseModel::kMaxBands> BlockSpectra::in_bands(
    const Power& brightness) const {
  std::array<Blocks, NoiseModel::kMaxBands> bands;
  for (const Block& block : blocks_)
    bands[range_.band_of(brightness(block.mean))].push_back(&block);
  return bands;
}

double BlockSpectra::amplitude(Blocks blocks, Frequencies ring, const Power& power,
                               double from_share, double to_share) const {
  constexpr std::size_t kLeastBlocks = 8;
  const auto all = static_cast<double>(blocks.size());
  const auto first = static_cast<std::size_t>(from_share * all);
  const std::size_t end = std::min(
      std::max(static_cast<std::size_t>(to_share * all), first + kLeastBlocks), blocks.size());
  double sum = 0;
  double count = 0;
  for (int half = 0; half < 2; ++half) {
    std::ranges::sort(
        blocks, {}, [&](const Block* block) { return std::pair(block->detail[1 - half], block); });
    for (int k = 0; k < kSide * kSide; ++k) {
      if (!is_in(ring, half, k)) continue;
      for (std::size_t i = first; i < end; ++i, ++count) sum += power(blocks[i]->coefficients[k]);
    }
  }
  return sum > 0 ? std::sqrt(sum / count) : 0;
}

}  // namespace heatbath
