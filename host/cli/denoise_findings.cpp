#include "cli/denoise_findings.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace heatbath::cli {
namespace {

const std::string& name_of(DenoiseModel model) {
  return std::ranges::find(kDenoiseModels, model, &NamedModel::second)->first;
}

}  // namespace

std::string model_of(const Denoised& result) {
  return fmt::format("{}, {} x {}", name_of(result.model), result.mean.width, result.mean.height);
}

std::string noise_of(const Denoised& result) {
  if (result.flip_rate) return fmt::format("{:.2f}% of pixels flipped", 100 * *result.flip_rate);
  return fmt::format("sigma {:.4g}", *result.sigma);
}

std::string sampling_of(const Denoised& result) {
  const std::optional<double>& error = result.monte_carlo_error;
  return fmt::format("{} sweeps, Monte Carlo error {}", result.run.sweeps,
                     error ? fmt::format("{:.3g}", *error) : "unknown");
}

std::string brief_of(const Denoised& result) { return model_of(result) + ", " + noise_of(result); }

Report findings_of(const Denoised& result, const DenoiseOptions& options) {
  Report report;
  report["model"] = name_of(result.model);
  report["width"] = result.mean.width;
  report["height"] = result.mean.height;
  report["channels"] = result.mean.channels;
  report.line("model", model_of(result));

  if (result.sigma) report["sigma"] = *result.sigma;
  if (result.flip_rate) report["flip_rate"] = *result.flip_rate;
  report.line("noise", noise_of(result) + (options.sigma ? " (given)" : " (inferred)"));
  if (result.coupling) {
    report["coupling"] = *result.coupling;
    report.line("coupling", fmt::format("{:.3f}", *result.coupling));
  }

  const std::optional<double>& error = result.monte_carlo_error;
  report["monte_carlo_error"] = error ? Json(*error) : Json();
  report["converged"] = result.converged;
  report["chains"] = result.run.chains;
  report["warmup"] = result.run.warmup;
  report["sweeps"] = result.run.sweeps;
  report.line("sampling", sampling_of(result));
  return report;
}

}  // namespace heatbath::cli
