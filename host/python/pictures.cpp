// denoise() and train().

#include "bindings.hpp"
#include "heatbath/denoise.hpp"
#include "heatbath/train.hpp"
#include "job.hpp"
#include "results.hpp"

namespace heatbath::python {
namespace {

const Choices<DenoiseModel> kModels{{"auto", DenoiseModel::automatic},
                                    {"photo", DenoiseModel::photo},
                                    {"binary", DenoiseModel::binary},
                                    {"labels", DenoiseModel::labels}};

/// The one copy of the caller's array: NumPy converts it, from any type and strides, in place.
Picture picture_of(nb::handle array) {
  const auto shape = nb::cast<Shape>(array.attr("shape"));
  const auto type = nb::cast<std::string>(array.attr("dtype").attr("char"));
  if (type == "d") return to_picture(view_of(array));  // Which checks that floats can hold them.
  Picture picture{.width = static_cast<int>(shape.at(1)),
                  .height = static_cast<int>(shape.at(0)),
                  .channels = shape.size() > 2 ? static_cast<int>(shape[2]) : 1,
                  .depth = type == "B"   ? Depth::uint8
                           : type == "H" ? Depth::uint16
                                         : Depth::float32};
  picture.values.resize(picture.pixels() * picture.channels);
  imported("numpy", "copyto")(array_on(picture.values.data(), shape, {}), array);
  return picture;
}

nb::object stack_of(std::vector<Picture>& pictures, Shape shape) {
  std::vector<float> values;
  if (!pictures.empty()) values.reserve(pictures.size() * pictures[0].values.size());
  for (Picture& picture : pictures) {
    values.insert(values.end(), picture.values.begin(), picture.values.end());
    picture = {};
  }
  shape.insert(shape.begin(), std::ssize(pictures));
  return array_if_any(std::move(values), shape);
}

nb::list list_of(const std::vector<ChannelNoise>& channels) {
  nb::list list;
  for (const ChannelNoise& noise : channels) {
    nb::list levels;
    for (const auto& [brightness, sigma] : noise.by_brightness) {
      levels.append(nb::make_tuple(brightness, sigma));
    }
    list.append(result_class("ChannelNoise")(
        "channel"_a = noise.name, "sigma"_a = noise.sigma, "by_brightness"_a = levels,
        "correlation"_a = noise.correlation, "impulse_rate"_a = noise.impulse_rate));
  }
  return list;
}

nb::object run_denoise(nb::handle array, nb::kwargs given) {
  Arguments arguments(std::move(given));
  DenoiseOptions options;
  arguments.choose("model", options.model, kModels);
  arguments.choose<Quality>(
      "quality", options.quality,
      {{"fast", Quality::fast}, {"good", Quality::good}, {"best", Quality::best}});
  arguments.read("sigma", options.sigma);
  arguments.read("samples", options.samples);
  arguments.read(options.effort);
  if (const nb::handle text = arguments.take("prior"); !text.is_none()) {
    options.prior = naming("prior: ", [&] { return Prior::parse(text_of(text)); });
  }
  if (const nb::handle mask = arguments.take("mask"); !mask.is_none()) {
    const auto missing = nb::cast<nb::ndarray<const bool, nb::c_contig>>(mask);
    options.mask.assign(missing.data(), missing.data() + missing.size());
  }
  const Picture noisy = picture_of(array);
  Denoised result =
      run_job(arguments, options, [&](const auto& all) { return denoise(noisy, all); });

  const auto shape = nb::cast<Shape>(array.attr("shape"));
  const Shape spread_shape =
      result.model == DenoiseModel::photo ? shape : Shape{noisy.height, noisy.width};
  return result_class("Denoised")(
      "mean"_a = array_of(std::move(result.mean.values), shape),
      "uncertainty"_a = array_of(std::move(result.uncertainty.values), spread_shape),
      "samples"_a = stack_of(result.samples, shape), "model"_a = name_of(result.model, kModels),
      "sigma"_a = result.sigma, "noise"_a = list_of(result.noise), "flip_rate"_a = result.flip_rate,
      "coupling"_a = result.coupling, "monte_carlo_error"_a = result.monte_carlo_error,
      "converged"_a = result.converged, "run"_a = object_of(result.run));
}

nb::object run_train(const nb::list& arrays, nb::kwargs given) {
  Arguments arguments(std::move(given));
  TrainOptions options;
  arguments.read("steps", options.steps);
  std::vector<Picture> clean;
  for (const nb::handle array : arrays) clean.push_back(picture_of(array));
  const Trained result =
      run_job(arguments, options, [&](const auto& all) { return train(clean, all); });
  return result_class("Trained")("text"_a = result.prior.serialize(),
                                 "run"_a = object_of(result.run));
}

}  // namespace

void bind_pictures(nb::module_& core) {
  core.attr("MAX_PIXELS") = kMaxPixels;
  core.def("denoise", run_denoise);
  core.def("train", run_train);
}

}  // namespace heatbath::python
