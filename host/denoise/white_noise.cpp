// Detail only adds to the finest frequencies of a block, so each band of brightness bounds white
// noise from above. Under those bounds goes a sensor's variance, a + b * brightness.

#include "host/denoise/white_noise.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "host/denoise/sensor_noise.hpp"
#include "host/denoise/waves.hpp"
#include "host/stats/selection.hpp"

namespace heatbath {
namespace {

constexpr int kBands = NoiseModel::kMaxBands;
constexpr Frequencies kFinest{10, kHigh.last};
constexpr Frequencies kCorner{13, kHigh.last};
constexpr int kLeastBlocks = 8;
constexpr double kFaint = 4.5;  ///< A sigma that a clean photograph's own grain may have.

/// Mean powers in one channel of a block.
struct BlockPowers {
  float detail;
  float finest;
  float corner;
  float unshared;  ///< The part of `finest` that the other channels lack, as they do its noise.
  float brightness;
  int index;  ///< Among the spectra.
};

/// What a band's flattest blocks show.
struct BandFloor {
  double blocks = 0;
  double plain_blocks = 0;  ///< With no more detail than the noise would give them.
  double brightness = 0;
  double variance = 0;
  double bound = HUGE_VAL;  ///< On the variance, allowing for chance.
  double ceiling =
      HUGE_VAL;             ///< On the variance that is safe to remove, if detail hides the noise.
  double slope = HUGE_VAL;  ///< The power of their detail over that of their finest frequencies.
};
using Floors = std::array<BandFloor, kBands>;

/// Whatever is added to normal noise only spreads its quantiles further apart, so a block's darkest
/// values bound its variance, and so do its brightest. Between points of light or dark lines they
/// show it, however fine those are.
struct Grounds {
  double dark = 0;
  double bright = 0;
};

Grounds variances_of_ground(const BlockSpectra& spectra, int channel, std::span<const int> blocks) {
  if (!spectra.are_whole()) return {HUGE_VAL, HUGE_VAL};
  blocks = blocks.last(std::min<std::size_t>(blocks.size(), 32));
  // The 2nd and the 16th of 64 normals are 1.3 apart, as a root mean square.
  const double share = 1 / (1.3 * 1.3 * static_cast<double>(blocks.size()));
  Grounds grounds;
  std::size_t cut_at_white = 0;
  for (const int block : blocks) {
    auto values = spectra.deviations(block, kUnmixed[channel]);
    std::ranges::sort(values);
    const bool is_clipped = spectra.is_clipped(block);
    grounds.dark += is_clipped ? HUGE_VAL : share * std::pow(values[15] - values[1], 2);
    grounds.bright += share * std::pow(values[62] - values[48], 2);
    // Equal values have been through a transform and back. A few are equal by chance.
    if (is_clipped && values[63] - values[60] <= 1e-4F * (values[63] - values[0])) ++cut_at_white;
  }
  if (4 * cut_at_white > blocks.size()) grounds.bright = HUGE_VAL;
  return grounds;
}

/// Measures the plain blocks, or the flattest 3% if fewer are plain. Which are plain depends on the
/// measure, so it is repeated. White noise's frequencies are independent, so choosing by some
/// leaves no bias in the others. Detail under `least_detail` always counts as plain.
///
/// Gaps mirror the detail into the finest frequencies, so the more there are, the less may be
/// chosen and the less plainness means.
BandFloor floor_of(const BlockSpectra& spectra, int channel, std::vector<BlockPowers> blocks,
                   double coefficients, double least_detail) {
  if (blocks.empty()) return {};
  const double seen = spectra.share_seen();
  std::ranges::sort(blocks, {}, &BlockPowers::detail);
  const auto all = std::ssize(blocks);
  const double least_share = 0.03 + 0.5 * (1 - seen) * (1 - seen) * (1 - seen);
  const auto fewest = std::min(
      all,
      std::max<std::ptrdiff_t>(kLeastBlocks, std::lround(least_share * static_cast<double>(all))));
  auto count = std::max(fewest, all / 4);
  const auto mean = [&](float BlockPowers::*power) {
    double sum = 0;
    for (std::ptrdiff_t i = 0; i < count; ++i) sum += blocks[i].*power;
    return sum / static_cast<double>(count);
  };
  std::ptrdiff_t plain = 0;
  for (int round = 0; round < 6; ++round) {
    // Four in five blocks of pure noise have less.
    const double most_detail = 1.25 * std::max(mean(&BlockPowers::finest), least_detail);
    plain =
        std::ranges::upper_bound(blocks, most_detail, {}, &BlockPowers::detail) - blocks.begin();
    count = std::max(plain, fewest);
  }
  const double finest = mean(&BlockPowers::finest);
  const double slope = mean(&BlockPowers::detail) / std::max(finest, 1e-9);
  // Blocks overlap, which about halves their worth. A tenth more is for the errors of clipping.
  const double error = std::sqrt(4 / (coefficients * seen * static_cast<double>(count)));
  // What the channels share may be noise, but the less so the more detail lies above it.
  double variance =
      std::clamp(mean(&BlockPowers::unshared), finest / (4 * std::max(slope * slope, 1.0)), finest);
  double ceiling = HUGE_VAL;
  if (slope > 9) {
    // Under steep detail the finest frequencies hold its tail. The corner has less of that, but
    // only a fifth of the coefficients. If it is lower, the tail may fall as far again.
    const double corner = mean(&BlockPowers::corner) * (1 + 2.2 * error);
    variance = std::min(variance, corner);
    if (corner < finest) ceiling = corner * corner / finest;
  }
  if (least_detail == 0) {
    std::vector<int> chosen(count);
    std::ranges::transform(std::span(blocks).first(count), chosen.begin(), &BlockPowers::index);
    const auto [dark, bright] = variances_of_ground(spectra, channel, chosen);
    // Half as much again allows for the short lower tail of photons' noise.
    if (slope > 2) ceiling = std::min(ceiling, 1.5 * dark);
    // Points and thin diagonal lines are as white as noise, but far less normal than any.
    if (variance > std::max(16 * bright, kFaint * kFaint)) variance = bright;
    variance = std::min(variance, 16 * dark);
    // Chance and clipping aside, less between the waves shows that the blocks only seemed plain.
    const double quiet = variance_between_waves(spectra, chosen, kUnmixed[channel]);
    if (variance > (1.3 + 3 * error) * quiet) {
      variance = quiet;
      plain = 0;
    }
  }
  return {.blocks = static_cast<double>(all),
          .plain_blocks = static_cast<double>(plain) * std::max(2 * seen - 1, 0.0),
          .brightness = mean(&BlockPowers::brightness),
          .variance = variance,
          .bound = variance * (1.1 + 2 * error),
          .ceiling = ceiling,
          .slope = slope};
}

/// A pasted label would pull the fit down to nothing. If a tenth of the blocks look like strong
/// white noise, this drops those with under a quarter of its amplitude, unless they are more or
/// just darker.
void drop_noiseless(std::vector<BlockPowers>& blocks) {
  std::vector<float> variances;
  std::vector<float> brightnesses;
  for (const BlockPowers& block : blocks) {
    if (block.detail > 2 * block.finest || block.finest < kFaint * kFaint) continue;
    variances.push_back(block.finest);
    brightnesses.push_back(block.brightness);
  }
  if (10 * variances.size() <= blocks.size()) return;
  const double variance = select_median(variances);
  const double brightness = select_median(brightnesses) + 1e-9;
  const auto is_noiseless = [&](const BlockPowers& block) {
    return 16 * block.finest < variance * std::min(block.brightness / brightness, 1.0);
  };
  if (std::ranges::count_if(blocks, is_noiseless) < std::ssize(variances)) {
    std::erase_if(blocks, is_noiseless);
  }
}

Floors floors_of(const BlockSpectra& spectra, const PhotoRange& range, int channel) {
  const auto detail = spectra.coefficients(kDetail);
  const auto finest = spectra.coefficients(kFinest);
  const auto corner = spectra.coefficients(kCorner);
  const auto corners = static_cast<float>(std::max<std::size_t>(corner.size(), 1));
  const auto details = static_cast<float>(std::max<std::size_t>(detail.size(), 1));
  const auto finests = static_cast<float>(std::max<std::size_t>(finest.size(), 1));
  // Fine detail is much the same in every channel, and drops out of this product.
  Power unshared{};
  unshared.first[(channel + 1) % 3] = unshared.second[(channel + 2) % 3] = -1;
  unshared.first[channel] = unshared.second[channel] = 1;

  std::vector<BlockPowers> blocks(spectra.blocks());
  for (int block = 0; block < spectra.blocks(); ++block) {
    blocks[block] = {spectra.energy(block, detail, channel) / details,
                     spectra.energy(block, finest, channel) / finests,
                     spectra.energy(block, corner, channel) / corners,
                     spectra.energy(block, finest, unshared) / finests,
                     static_cast<float>(range.brightness_of(spectra.mean(block)[channel])),
                     block};
  }
  if (spectra.share_seen() > 0.99) drop_noiseless(blocks);  // Gaps make any edge look white.
  std::array<std::vector<BlockPowers>, kBands> bands;
  for (const BlockPowers& block : blocks) bands[band_at(block.brightness)].push_back(block);

  // The flattest blocks of sparse counts are just those with the fewest photons.
  const double photon = range.photon / range.usual.unit();
  Floors floors;
  for (int band = 0; band < kBands; ++band) {
    floors[band] = floor_of(spectra, channel, std::move(bands[band]), finests, photon * photon);
  }
  return floors;
}

/// The mean over the blocks of `term(band)`.
template <class Term>
double mean_over(const Floors& floors, const Term& term) {
  double sum = 0;
  double count = 0;
  for (int band = 0; band < kBands; ++band) {
    if (floors[band].blocks > 0) sum += floors[band].blocks * term(band);
    count += floors[band].blocks;
  }
  return sum / std::max(count, 1.0);
}

/// The square of the mean square root, which one band of texture sways little.
double typical_of(const Floors& floors, const PerBand& sigmas) {
  const double root = mean_over(floors, [&](int band) { return std::sqrt(sigmas[band]); });
  return root * root;
}

/// A band needs so many blocks to speak for the others.
double enough_blocks(const Floors& floors, double wanted) {
  return std::clamp(std::ranges::max(floors, {}, &BandFloor::blocks).blocks, 1.0, wanted);
}

/// A tone curve bends the line, so a band keeps its own measure as far as its blocks are plain: not
/// at all up to 15% of them, and wholly from 35%.
PerBand fitted_sigmas(const Floors& floors) {
  const double enough = enough_blocks(floors, kLeastBlocks);
  std::vector<SensorNoise::Bound> bounds;
  for (const BandFloor& floor : floors) {
    if (floor.blocks >= enough) bounds.push_back({floor.blocks, floor.brightness, floor.bound});
  }
  const SensorNoise sensor = SensorNoise::greatest_under(bounds);
  PerBand sigmas;
  for (int band = 0; band < kBands; ++band) {
    const BandFloor& floor = floors[band];
    double variance = std::min(sensor.variance(middle_brightness(band)), floor.bound);
    if (floor.blocks >= enough) {
      const double plain_share = (floor.plain_blocks - kLeastBlocks) / floor.blocks;
      variance = std::lerp(std::min(sensor.variance(floor.brightness), floor.variance),
                           floor.variance, std::clamp((plain_share - 0.15) / 0.2, 0.0, 1.0));
    }
    sigmas[band] = std::sqrt(variance);
  }
  return sigmas;
}

/// Above the brightest band with plain blocks, nothing shows how the noise grows. Too low a level
/// costs little there and too high a one much, so each band sinks to its ceiling and grows no
/// faster than photons' noise, though not under the plain band. One with no blocks sinks as the one
/// below it did.
void spare_detail(const Floors& floors, PerBand& sigmas) {
  int first = kBands;
  while (first > 0 && floors[first - 1].plain_blocks < kLeastBlocks) --first;
  const double proven = first > 0 ? sigmas[first - 1] : 0;
  double kept = 1;
  for (int band = first; band < kBands; ++band) {
    double& sigma = sigmas[band];
    if (floors[band].blocks > 0 && sigma > 0) {
      kept = std::min(std::sqrt(floors[band].ceiling) / sigma, 1.0);
    }
    // Bands are even in the root of the brightness, but the first may hold nothing but black.
    const double of_photons = band < 2 ? sigma : sigmas[band - 1] * (band + 0.5) / (band - 0.5);
    sigma = std::clamp(proven, std::min(kept * sigma, of_photons), sigma);
  }
}

/// The least of the bands that have enough blocks.
double least_of(const Floors& floors, const PerBand& sigmas, double wanted_blocks) {
  const double enough = enough_blocks(floors, wanted_blocks);
  double least = typical_of(floors, sigmas);
  for (int band = 0; band < kBands; ++band) {
    if (floors[band].blocks >= enough) least = std::min(least, sigmas[band]);
  }
  return least;
}

/// A picture that was made for display has a faint grain of its own, which is not worth the detail
/// that would go with it. Any noise is then no more than the least of it.
void spare_grain(const Floors& floors, PerBand& sigmas) {
  const double plain_share =
      mean_over(floors, [&](int band) { return floors[band].plain_blocks / floors[band].blocks; });
  if (typical_of(floors, sigmas) >= kFaint || plain_share >= 0.35) return;
  sigmas.fill(least_of(floors, sigmas, 3 * kLeastBlocks));
}

/// An icon may have no flat block. If the flattest in a channel have 3 or 4 times the amplitude in
/// their detail, the finest frequencies are just its tail. This is the share that may be noise.
double share_of_noise_in_icon(const std::vector<Floors>& channels) {
  double slope = 0;
  for (const Floors& floors : channels) {
    slope = std::max(slope, std::ranges::min(floors, {}, &BandFloor::slope).slope);
  }
  return std::clamp((16 - slope) / 7, 0.0, 1.0);
}

/// Small print leaves no block flat, but it is smooth along its strokes. This looks only where the
/// noise is strong, since the median difference of sparse counts is 0.
void spare_print(const Floors& floors, const Roughness& roughness, PerBand& sigmas) {
  const double variance = mean_over(floors, [&](int band) { return sigmas[band] * sigmas[band]; });
  PerBand strong = sigmas;
  std::ranges::replace_if(
      strong, [&](double sigma) { return 2 * sigma * sigma < variance; }, 0);
  const auto [smoothest, roughest] = roughness.relative_to(strong);
  if (smoothest >= (roughest > 1.3 * smoothest ? 0.9 : 0.7)) return;
  for (double& sigma : sigmas) sigma *= smoothest;
}

}  // namespace

NoiseSurvey white_noise(const BlockSpectra& spectra, const PhotoRange& range,
                        const std::vector<Roughness>& roughness) {
  constexpr double kLeastUnevenness = 0.08;
  std::vector<Floors> channels(spectra.channels());
  for (int c = 0; c < spectra.channels(); ++c) channels[c] = floors_of(spectra, range, c);
  NoiseSurvey survey;
  bool has_bands = false;
  for (int channel = 0; channel < spectra.channels(); ++channel) {
    const Floors& floors = channels[channel];
    PerBand sigmas = fitted_sigmas(floors);
    spare_print(floors, roughness[channel], sigmas);
    if (spectra.is_of_icon())
      sigmas.fill(share_of_noise_in_icon(channels) * least_of(floors, sigmas, kLeastBlocks));
    if (range.is_for_display) spare_grain(floors, sigmas);
    if (range.counts_photons()) {
      // Counts have a long tail, which would pass for points of light unless the chains start high.
      for (double& sigma : sigmas) sigma = 1.3 * std::max(sigma, range.photon / range.usual.unit());
    }
    const PerBand measured = sigmas;
    spare_detail(floors, sigmas);
    const double typical = typical_of(floors, sigmas);
    has_bands |= mean_over(floors, [&](int band) { return std::abs(sigmas[band] - typical); }) >
                 kLeastUnevenness * typical;
    survey.channels.push_back({{sigmas.begin(), sigmas.end()}, typical, 0, measured});
  }
  for (NoiseSurvey::Channel& channel : survey.channels) {
    if (!has_bands) channel.sigmas = {channel.typical_sigma};
  }
  return survey;
}

NoiseSurvey white_noise(const PhotoView& view, const PhotoRange& range) {
  std::vector<Roughness> roughness;
  roughness.reserve(view.channels());
  for (int c = 0; c < view.channels(); ++c) roughness.emplace_back(view, range, c);
  return white_noise(BlockSpectra(view, range), range, roughness);
}

}  // namespace heatbath
