#pragma once

#include <string>
#include <utility>
#include <vector>

#include "cli/report.hpp"
#include "heatbath/denoise.hpp"

namespace heatbath::cli {

using NamedModel = std::pair<std::string, DenoiseModel>;
inline const std::vector<NamedModel> kDenoiseModels{{"auto", DenoiseModel::automatic},
                                                    {"photo", DenoiseModel::photo},
                                                    {"binary", DenoiseModel::binary},
                                                    {"labels", DenoiseModel::labels}};

/// The model, the picture's size, the noise that was found, and how well the sampling went.
Report findings_of(const Denoised& result, const DenoiseOptions& options);

/// The model, the size and the noise, on one line.
std::string brief_of(const Denoised& result);

std::string model_of(const Denoised& result);
std::string noise_of(const Denoised& result);
std::string noise_of(const ChannelNoise& noise);
std::string sampling_of(const Denoised& result);

}  // namespace heatbath::cli
