#include "heatbath/denoise.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "heatbath/error.hpp"
#include "host/denoise/models.hpp"
#include "host/denoise/picture_kinds.hpp"
#include "host/denoise/root_curve.hpp"
#include "host/model/picture.hpp"
#include "host/sampler/checks.hpp"

namespace heatbath {
namespace {

bool has_nan(const Picture& picture) {
  return picture.depth == Depth::float32 &&
         std::ranges::any_of(picture.values, [](float value) { return std::isnan(value); });
}

/// Empty if there are none. They come of dividing by a flat field's zeros, and say nothing.
std::optional<Picture> with_gaps_for_infinities(const Picture& picture) {
  const auto is_infinite = [](float value) { return std::isinf(value); };
  if (picture.depth != Depth::float32 || std::ranges::none_of(picture.values, is_infinite))
    return {};
  Picture mended = picture;
  std::ranges::replace_if(mended.values, is_infinite, NAN);
  return mended;
}

DenoiseModel model_for(const Picture& noisy, const DenoiseOptions& options) {
  const bool has_photo_options = options.sigma || options.prior || options.samples != 0 ||
                                 !options.mask.empty() || has_nan(noisy);
  const bool has_flips =
      options.model == DenoiseModel::binary || options.model == DenoiseModel::labels;
  if (has_flips && has_photo_options) {
    throw InputError(
        "sigma and a prior belong to the photo model, as do samples, a mask and NaN, "
        "not to the binary or labels one");
  }
  if (options.model != DenoiseModel::automatic) return options.model;
  if (has_photo_options) return DenoiseModel::photo;
  if (has_at_most_two_colours(noisy)) return DenoiseModel::binary;
  return is_noisy_label_map(noisy) ? DenoiseModel::labels : DenoiseModel::photo;
}

Denoised denoise_stabilised(const Picture& noisy, const DenoiseOptions& options, Run& run) {
  const auto curve =
      options.sigma ? std::nullopt : RootCurve::for_linear_colour(noisy, options.mask);
  if (!curve) return denoise_photo(noisy, options, run);
  Denoised result = denoise_photo(curve->applied_to(noisy), options, run);
  curve->undo(result, noisy);
  return result;
}

Denoised denoise_as_stored(const Picture& noisy, const DenoiseOptions& options, Run& run) {
  const DenoiseModel model = model_for(noisy, options);
  auto* method = denoise_stabilised;
  if (model == DenoiseModel::binary) method = denoise_binary;
  if (model == DenoiseModel::labels) method = denoise_labels;
  Denoised result = method(noisy, options, run);
  result.model = model;
  return result;
}

/// Three equal channels are one observation, not three.
Denoised denoise_as_grey(const Picture& noisy, const DenoiseOptions& options, Run& run) {
  Denoised result = denoise_as_stored(first_channel(noisy), options, run);
  repeat_as_colour(result.mean);
  std::ranges::for_each(result.samples, repeat_as_colour);
  if (result.model == DenoiseModel::photo) repeat_as_colour(result.uncertainty);
  return result;
}

}  // namespace

Denoised denoise(const Picture& given, const DenoiseOptions& options, BackendChoice choice) {
  Run run(options.run, std::move(choice));
  const std::optional<Picture> mended = with_gaps_for_infinities(given);
  const Picture& noisy = mended ? *mended : given;
  check_picture(noisy, Gaps::allowed);
  if (!options.mask.empty() && std::ssize(options.mask) != noisy.pixels()) {
    throw InputError(fmt::format("the mask has {} values, but the picture has {} x {} pixels",
                                 options.mask.size(), noisy.width, noisy.height));
  }
  if (options.sigma) require_positive("sigma", *options.sigma);
  Denoised result =
      (is_grey_in_colour(noisy) ? denoise_as_grey : denoise_as_stored)(noisy, options, run);
  result.run = run.report();
  return result;
}

Denoised denoise(const Picture& noisy, const DenoiseOptions& options) {
  return denoise(noisy, options, backend_choice(options.run));
}

}  // namespace heatbath
