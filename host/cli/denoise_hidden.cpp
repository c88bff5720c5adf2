#include "cli/denoise_hidden.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace heatbath::cli {
namespace {

/// A plain backing is a flat area already, and a scan or a label map takes no mask.
bool hides_a_photograph(const Image& image) {
  constexpr std::size_t kMostLabels = 64;
  const Picture& picture = image.picture;
  std::set<float> levels;
  for (std::size_t pixel = 0; pixel < image.alpha.size(); ++pixel) {
    const float value = picture.values[pixel * picture.channels + picture.channels / 2];
    if (image.alpha[pixel] == 0 && std::isfinite(value)) levels.insert(value);
    if (levels.size() > kMostLabels) return true;
  }
  return false;
}

}  // namespace

HiddenPixels::HiddenPixels(const Image& image, const DenoiseOptions& options)
    : picture_(image.picture) {
  const bool is_photo =
      options.model == DenoiseModel::automatic || options.model == DenoiseModel::photo;
  // An array's last channel may as well be data.
  const bool is_transparency = !image.storage.alpha_is_data && image.storage.array_shape.empty();
  if (!is_photo || !is_transparency || !hides_a_photograph(image)) return;
  bool shows_some = false;
  hidden_.resize(image.alpha.size());
  for (std::size_t pixel = 0; pixel < hidden_.size(); ++pixel) {
    if (!options.mask.empty() && options.mask[pixel] != 0) continue;
    hidden_[pixel] = image.alpha[pixel] == 0 ? 1 : 0;
    shows_some |= hidden_[pixel] == 0;
  }
  if (!shows_some) hidden_.clear();
}

DenoiseOptions HiddenPixels::left_out_of(DenoiseOptions options) const {
  if (options.mask.empty()) options.mask.resize(hidden_.size());
  for (std::size_t pixel = 0; pixel < hidden_.size(); ++pixel) {
    options.mask[pixel] |= hidden_[pixel];
  }
  return options;
}

void HiddenPixels::put_back(Denoised& result) const {
  for (std::size_t i = 0; i < hidden_.size() * picture_.channels; ++i) {
    if (hidden_[i / picture_.channels] == 0 || !std::isfinite(picture_.values[i])) continue;
    result.mean.values[i] = picture_.values[i];
    for (Picture& sample : result.samples) sample.values[i] = picture_.values[i];
    if (!result.uncertainty.values.empty()) result.uncertainty.values[i] = 0;
  }
}

}  // namespace heatbath::cli
