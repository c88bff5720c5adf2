#include "host/denoise/noise_floor.hpp"

#include "host/denoise/sensor_noise.hpp"
#include "host/model/opponents.hpp"

namespace heatbath {
namespace {

/// Blocks, for a band to speak for others.
constexpr std::size_t kEnough = 24;

}  // namespace

Bands::Bands(const BlockSpectra& spectra, const PhotoRange& range, const Colour& luma)
    : spectra_(spectra) {
  const std::array others = {spectra.coefficients(kDetail, 1), spectra.coefficients(kDetail, 0)};
  for (int block = 0; block < spectra.blocks(); ++block) {
    const int band = range.band_of(mixed(luma, spectra.mean(block)));
    for (int half = 0; half < 2; ++half) {
      float detail = 0;
      for (int c = 0; c < spectra.channels(); ++c) detail += spectra.energy(block, others[half], c);
      rankings_[band][half].emplace_back(detail, block);
    }
  }
  for (auto& halves : rankings_) std::ranges::for_each(halves, std::ranges::sort);
}

PerBand Bands::amplitudes(Frequencies ring, const Power& power, double from_share,
                          double to_share) const {
  constexpr std::size_t kLeastBlocks = 8;
  const std::array halves = {spectra_.coefficients(ring, 0), spectra_.coefficients(ring, 1)};
  PerBand values{};
  for (int band = 0; band < NoiseModel::kMaxBands; ++band) {
    const auto all = static_cast<double>(blocks_in(band));
    const auto first = static_cast<std::size_t>(from_share * all);
    const std::size_t end = std::min(
        std::max(static_cast<std::size_t>(to_share * all), first + kLeastBlocks), blocks_in(band));
    double sum = 0;
    for (int half = 0; half < 2; ++half) {
      for (std::size_t i = first; i < end; ++i) {
        sum += spectra_.energy(rankings_[band][half][i].second, halves[half], power);
      }
    }
    const auto count = static_cast<double>((end - first) * (halves[0].size() + halves[1].size()));
    if (sum > 0) values[band] = std::sqrt(sum / count);
  }
  return values;
}

PerBand Bands::least_amplitudes(Frequencies ring, const Power& power) const {
  PerBand values = amplitudes(ring, power, 0, 0.05);
  // A band with a tenth of the noise that photons would give it holds something like a pasted
  // label.
  const double usual = typical(values);
  const double middle = mean(middle_brightness);
  const auto is_noiseless = [&](int band) {
    return 10 * values[band] < usual * std::sqrt(std::min(middle_brightness(band) / middle, 1.0));
  };
  std::vector<SensorNoise::Bound> bounds;
  for (int band = 0; band < NoiseModel::kMaxBands; ++band) {
    if (blocks_in(band) < kEnough || is_noiseless(band)) continue;
    // Eight blocks give a variance to within about a fifth.
    bounds.push_back({static_cast<double>(blocks_in(band)), middle_brightness(band),
                      1.3 * values[band] * values[band]});
  }
  if (bounds.empty()) return values;
  const SensorNoise sensor = SensorNoise::greatest_under(bounds);
  for (int band = 0; band < NoiseModel::kMaxBands; ++band) {
    const double most = std::sqrt(sensor.variance(middle_brightness(band)));
    values[band] = is_noiseless(band) ? most : std::min(values[band], most);
  }
  return values;
}

std::vector<double> Bands::filled(const PerBand& values) const {
  std::vector<double> result;
  for (int band = 0; band < NoiseModel::kMaxBands; ++band) {
    double value = typical(values);
    for (int step = 2 * NoiseModel::kMaxBands; step > 0; --step) {
      const int other = band + (step % 2 == 0 ? -step / 2 : step / 2);
      if (other < 0 || other >= NoiseModel::kMaxBands || blocks_in(other) < kEnough) continue;
      value = values[other] * std::max(1.0, (band + 0.5) / (other + 0.5));
    }
    result.push_back(value);
  }
  return result;
}

}  // namespace heatbath
