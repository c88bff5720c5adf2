#include "host/denoise/scene_signs.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "host/denoise/waves.hpp"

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

/// The flattest 30% of those that are not clipped; none if nine in ten are, since that skews them.
std::vector<int> flattest_blocks(const BlockSpectra& spectra, const Power& luma) {
  const auto detail = spectra.coefficients(kDetail);
  std::vector<std::pair<float, int>> ranking;
  for (int block = 0; block < spectra.blocks(); ++block) {
    if (!spectra.is_clipped(block))
      ranking.emplace_back(spectra.energy(block, detail, luma), block);
  }
  if (10 * std::ssize(ranking) < spectra.blocks()) return {};
  std::ranges::sort(ranking);
  std::vector<int> blocks(3 * ranking.size() / 10);
  for (std::size_t i = 0; i < blocks.size(); ++i) blocks[i] = ranking[i].second;
  return blocks;
}

/// Noise is symmetric, while spots and fibres are brighter or darker than their ground. The
/// flattest blocks in noisy photographs have a mean skewness of up to 0.14.
bool are_skewed(const BlockSpectra& spectra, const std::vector<int>& blocks, const Power& luma) {
  double sum = 0;
  for (const int block : blocks) sum += skewness(spectra.deviations(block, luma.first));
  const auto count = static_cast<double>(blocks.size());
  return std::abs(sum) > 0.14 * count + std::sqrt(count);
}

/// Blurred noise has a flat top and fills the high frequencies. A weave or fringes make a hump, or
/// leave most of those far quieter than their mean.
bool are_waves(const BlockSpectra& spectra, const std::vector<int>& blocks, const Bands& bands,
               const Power& luma) {
  const Floor floor = Floor::typical(bands, luma);
  return floor.middle > 1.5 * floor.low ||
         9 * variance_between_waves(spectra, blocks, luma.first) < floor.high * floor.high;
}

/// Fur, fibres and ripples run one way at each place, in chroma too, and noise does not. The scene
/// shows more through faint noise, and less is lost by a mistake there.
bool have_direction(const BlockSpectra& spectra, const std::vector<int>& blocks,
                    const std::vector<Power>& powers, double amplitude, bool is_compressed) {
  // Compression leaves a few waves in each block, which have a direction.
  const double most = (is_compressed ? 0.37 : 0.27) + 0.02 * std::clamp(8 - amplitude, 0.0, 3.0);
  return std::ranges::all_of(powers, [&](const Power& power) {
    return directedness(spectra, blocks, power.first) > most;
  });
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

bool is_floor_of_scene(const BlockSpectra& spectra, const Bands& bands,
                       const std::vector<Power>& powers, const PhotoRange& range,
                       bool is_compressed) {
  const Power& luma = powers[0];
  const double amplitude = bands.typical(bands.amplitudes(kMiddle, luma));
  const std::vector<int> flattest = flattest_blocks(spectra, luma);
  return flattest.empty() || has_quiet_parts(spectra, luma, amplitude) ||
         lies_on_white_noise(bands, luma, amplitude, range) ||
         are_skewed(spectra, flattest, luma) || are_waves(spectra, flattest, bands, luma) ||
         have_direction(spectra, flattest, powers, amplitude, is_compressed);
}

}  // namespace heatbath
