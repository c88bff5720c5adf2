#include "cli/denoise_findings.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace heatbath::cli {
namespace {

const std::string& name_of(DenoiseModel model) {
  return std::ranges::find(kDenoiseModels, model, &NamedModel::second)->first;
}

Json json_of(const ChannelNoise& noise) {
  Json levels = Json::array();
  for (const auto& [brightness, sigma] : noise.by_brightness)
    levels.push_back({{"brightness", brightness}, {"sigma", sigma}});
  return {{"channel", noise.name},
          {"sigma", noise.sigma},
          {"by_brightness", levels},
          {"correlation", noise.correlation},
          {"impulse_rate", noise.impulse_rate}};
}

/// What sets a channel's noise apart from white noise of one level.
std::string traits_of(const ChannelNoise& noise) {
  std::string text;
  if (!noise.by_brightness.empty()) {
    const auto [least, most] =
        std::ranges::minmax(noise.by_brightness, {}, &ChannelNoise::Level::sigma);
    text += fmt::format(", {:.3g} to {:.3g} by brightness", least.sigma, most.sigma);
  }
  if (noise.correlation != 0) text += fmt::format(", correlated by {:.2f}", noise.correlation);
  if (noise.impulse_rate > 0) text += fmt::format(", {:.2g}% impulses", 100 * noise.impulse_rate);
  return text;
}

}  // namespace

std::string model_of(const Denoised& result) {
  return fmt::format("{}, {} x {}", name_of(result.model), result.mean.width, result.mean.height);
}

std::string noise_of(const Denoised& result) {
  if (result.flip_rate) return fmt::format("{:.2f}% of pixels flipped", 100 * *result.flip_rate);
  return fmt::format("sigma {:.4g}{}", *result.sigma,
                     result.noise.size() == 1 ? traits_of(result.noise[0]) : "");
}

std::string noise_of(const ChannelNoise& noise) {
  return fmt::format("{} {:.4g}{}", noise.name, noise.sigma, traits_of(noise));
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
  for (const ChannelNoise& noise : result.noise) {
    report["noise"].push_back(json_of(noise));
    if (result.noise.size() == 1 || options.sigma) continue;
    report.line("", noise_of(noise));
  }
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
