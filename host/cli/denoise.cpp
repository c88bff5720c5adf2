#include "heatbath/denoise.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/paths.hpp"
#include "cli/progress.hpp"
#include "cli/reference.hpp"
#include "cli/report.hpp"
#include "cli/run_options.hpp"
#include "heatbath/error.hpp"
#include "heatbath/image.hpp"
#include "heatbath/npy.hpp"

namespace heatbath::cli {
namespace {

namespace fs = std::filesystem;

using NamedModel = std::pair<std::string, DenoiseModel>;
const std::vector<NamedModel> kModels{{"auto", DenoiseModel::automatic},
                                      {"photo", DenoiseModel::photo},
                                      {"binary", DenoiseModel::binary},
                                      {"labels", DenoiseModel::labels}};

struct Arguments {
  fs::path input;
  fs::path output;
  std::optional<fs::path> uncertainty;
  std::optional<fs::path> reference;
  std::optional<fs::path> prior;
  DenoiseOptions options;
  bool json = false;
};

void check_outputs(const Arguments& arguments, const Picture& noisy) {
  std::vector<NamedPath> paths{{"--reference", arguments.reference}, {"--prior", arguments.prior}};
  check_output({"the output", arguments.output}, {}, paths);
  check_image_format(arguments.output, noisy);

  paths.push_back({"the input", arguments.input});
  check_output({"--uncertainty", arguments.uncertainty}, {".npy", ".tif", ".tiff", ".png"}, paths);
  if (arguments.uncertainty && extension_of(*arguments.uncertainty) == ".png") {
    check_image_format(*arguments.uncertainty, noisy);
  }
}

Prior read_prior(const fs::path& path) {
  const std::string text = read_file(path);
  try {
    return Prior::parse(text);
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot read '{}': {}", path.string(), error.what()));
  }
}

void add_findings(Report& report, const Denoised& result, bool sigma_given) {
  const std::string model = std::ranges::find(kModels, result.model, &NamedModel::second)->first;
  report["model"] = model;
  report["width"] = result.mean.width;
  report["height"] = result.mean.height;
  report["channels"] = result.mean.channels;
  report.line("model", fmt::format("{}, {} x {}", model, result.mean.width, result.mean.height));
  if (result.sigma) {
    report["sigma"] = *result.sigma;
    report.line("noise", fmt::format("sigma {:.4g} ({})", *result.sigma,
                                     sigma_given ? "given" : "inferred"));
  }
  if (result.flip_rate) {
    report["flip_rate"] = *result.flip_rate;
    report.line("noise", fmt::format("{:.2f}% of pixels flipped", 100 * *result.flip_rate));
  }
  if (result.coupling) {
    report["coupling"] = *result.coupling;
    report.line("coupling", fmt::format("{:.3f}", *result.coupling));
  }
}

void add_sampling(Report& report, const Denoised& result) {
  const std::optional<double>& error = result.monte_carlo_error;
  report["monte_carlo_error"] = error ? Json(*error) : Json();
  report["converged"] = result.converged;
  report["chains"] = result.run.chains;
  report["warmup"] = result.run.warmup;
  report["sweeps"] = result.run.sweeps;
  report.line("sampling", fmt::format("{} sweeps, Monte Carlo error {}", result.run.sweeps,
                                      error ? fmt::format("{:.3g}", *error) : "unknown"));
}

FileContents uncertainty_file(const fs::path& path, Picture uncertainty, Report& report) {
  report["uncertainty"] = path.string();
  std::string line = path.string();
  if (extension_of(path) == ".png") {
    const float largest = std::ranges::max(uncertainty.values);
    const float white = largest > 0 ? largest : 1;
    for (float& value : uncertainty.values) value = value / white * 255;
    uncertainty.depth = Depth::uint8;
    report["uncertainty_white"] = white;
    line += fmt::format(" (black is 0, white is {:.4g})", white);
  }
  report.line("uncertainty", line);
  if (extension_of(path) == ".npy") return {path, encode_npy(uncertainty)};
  return {path, encode_image(path, {std::move(uncertainty), {}}).bytes};
}

Status verdict(const Denoised& result) {
  if (result.converged) return Status::done;
  warn(fmt::format("the result was written, but the run was too short to trust it; {}",
                   result.run.ending == Ending::time_limit ? "raise --time-limit"
                                                           : "run again with more --sweeps"));
  return Status::not_converged;
}

Status run(Arguments& arguments) {
  Image input = read_image(arguments.input);
  const Picture& noisy = input.picture;
  std::optional<Picture> clean;
  if (arguments.reference) clean = read_reference(*arguments.reference, noisy);
  if (arguments.prior) arguments.options.prior = read_prior(*arguments.prior);
  defer_interrupts();
  check_outputs(arguments, noisy);

  Denoised result = with_progress("denoising", arguments.options,
                                  [&](const auto& options) { return denoise(noisy, options); });

  EncodedImage output = encode_image(arguments.output, {result.mean, std::move(input.alpha)});
  Report report;
  add_findings(report, result, arguments.options.sigma.has_value());
  if (clean) add_scores(report, *clean, noisy, result, output.bytes);
  add_sampling(report, result);
  report.add_run(result.run);
  report["input"] = arguments.input.string();
  report["output"] = arguments.output.string();
  report["notes"] = output.notes;
  report.line("output", arguments.output.string());

  std::vector<FileContents> files;
  files.push_back({arguments.output, std::move(output.bytes)});
  if (arguments.uncertainty) {
    files.push_back(
        uncertainty_file(*arguments.uncertainty, std::move(result.uncertainty), report));
  }
  check_interrupts();
  write_files(files);

  report.print(arguments.json);
  for (const std::string& note : output.notes) warn(note);
  return verdict(result);
}

}  // namespace

void add_denoise(Command& program) {
  Command command =
      program.subcommand("denoise", "Removes the noise from a picture. No option is needed.",
                         "heatbath denoise noisy.png clean.png --uncertainty spread.png");
  const auto arguments = std::make_shared<Arguments>();
  DenoiseOptions& options = arguments->options;
  command.path("IN", arguments->input, "A PNG, JPEG, TIFF, WebP, BMP or PNM file");
  command.path("OUT", arguments->output, "The result, in the format that its extension names");
  command.positive("--sigma", options.sigma,
                   "The noise level in the file's units (default: inferred)");
  command.choice("--model", options.model, kModels,
                 "Gaussian noise on a photo, or flipped pixels in two colours or in a label map");
  command.path("--uncertainty", arguments->uncertainty,
               "Each pixel's uncertainty: floats (.npy, .tif) or a picture (.png)");
  command.path("--reference", arguments->reference, "The clean picture, to report PSNR against");
  command.path("--prior", arguments->prior, "A prior from 'heatbath train' (default: built in)");
  add_effort_options(command, options.effort);
  add_run_options(command, options.run);
  add_json_flag(command, arguments->json);
  command.action([arguments] { return run(*arguments); });
}

}  // namespace heatbath::cli
