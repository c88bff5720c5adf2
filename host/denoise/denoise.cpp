#include "heatbath/denoise.hpp"

#include <utility>

#include "heatbath/error.hpp"
#include "host/denoise/models.hpp"
#include "host/model/picture.hpp"
#include "host/sampler/checks.hpp"

namespace heatbath {
namespace {

DenoiseModel model_for(const Picture& noisy, const DenoiseOptions& options) {
  const bool has_photo_options = options.sigma || options.prior;
  const bool has_flips =
      options.model == DenoiseModel::binary || options.model == DenoiseModel::labels;
  if (has_flips && has_photo_options) {
    throw InputError(
        "sigma and a prior belong to the photo model, not to the binary or labels one");
  }
  if (options.model != DenoiseModel::automatic) return options.model;
  return !has_photo_options && has_at_most_two_colours(noisy) ? DenoiseModel::binary
                                                              : DenoiseModel::photo;
}

}  // namespace

Denoised denoise(const Picture& noisy, const DenoiseOptions& options, BackendChoice choice) {
  Run run(options.run, std::move(choice));
  check_picture(noisy);
  if (options.sigma) require_positive("sigma", *options.sigma);
  const DenoiseModel model = model_for(noisy, options);
  auto* method = denoise_photo;
  if (model == DenoiseModel::binary) method = denoise_binary;
  if (model == DenoiseModel::labels) method = denoise_labels;
  Denoised result = method(noisy, options, run);
  result.model = model;
  result.run = run.report();
  return result;
}

Denoised denoise(const Picture& noisy, const DenoiseOptions& options) {
  return denoise(noisy, options, backend_choice(options.run));
}

}  // namespace heatbath
