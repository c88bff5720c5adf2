#include "host/denoise/scene_signs.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace heatbath {
namespace {

/// Noise is everywhere: hardly a block has under a quarter of its amplitude. A tone curve leaves
/// next to none near white, so faint noise is excused.
bool has_quiet_parts(const BlockSpectra& spectra, const Power& luma, double amplitude) {
  const auto middle = spectra.coefficients(kMiddle);
  const double quiet = std::max(amplitude / 4 - 0.5, 0.0);
  const double most_energy = quiet * quiet * static_cast<double>(middle.size());
  int count = 0;
  for (int block = 0; block < spectra.blocks(); ++block) {
    count += spectra.energy(block, middle, luma) < most_energy ? 1 : 0;
  }
  return count > 0.02 * spectra.blocks();
}

/// It is 0 if the values are all alike.
double skewness(const BlockSpectra::Samples& deviations) {
  double squares = 0;
  double cubes = 0;
  for (const double deviation : deviations) {
    squares += deviation * deviation;
    cubes += deviation * deviation * deviation;
  }
  return squares > 0 ? BlockSpectra::kSide * cubes / (squares * std::sqrt(squares)) : 0;
}

/// Noise is symmetric unless clipped, while spots and fibres are brighter or darker than their
/// ground. The flattest 30% of the blocks in noisy photographs have a mean skewness of up to 0.14.
bool is_skewed(const BlockSpectra& spectra, const Power& luma) {
  const auto detail = spectra.coefficients(kDetail);
  std::vector<std::pair<float, int>> ranking;
  for (int block = 0; block < spectra.blocks(); ++block) {
    if (!spectra.is_clipped(block))
      ranking.emplace_back(spectra.energy(block, detail, luma), block);
  }
  if (10 * std::ssize(ranking) < spectra.blocks()) return true;  // Clipping skews nearly all of it.
  std::ranges::sort(ranking);
  const int count = 3 * static_cast<int>(ranking.size()) / 10;
  double sum = 0;
  for (int i = 0; i < count; ++i)
    sum += skewness(spectra.deviations(ranking[i].second, luma.first));
  return std::abs(sum) > 0.14 * count + std::sqrt(count);
}

/// Noise comes last, so whatever blurred it would have blurred all the rest. A spectrum that falls
/// onto a white floor, well above that of rounding, is a blurred scene under white noise.
bool lies_on_white_noise(const Bands& bands, const Power& luma, double amplitude,
                         const PhotoRange& range) {
  const double fine = bands.typical(bands.amplitudes({10, 11}, luma));
  const double finest = bands.typical(bands.amplitudes({12, kHigh.last}, luma));
  return fine < 1.075 * finest && amplitude > 3 * finest &&
         finest > range.rounding / range.usual.unit();
}

}  // namespace

bool is_floor_of_scene(const BlockSpectra& spectra, const Bands& bands, const Power& luma,
                       const PhotoRange& range) {
  const double amplitude = bands.typical(bands.amplitudes(kMiddle, luma));
  return has_quiet_parts(spectra, luma, amplitude) ||
         lies_on_white_noise(bands, luma, amplitude, range) || is_skewed(spectra, luma);
}

}  // namespace heatbath
