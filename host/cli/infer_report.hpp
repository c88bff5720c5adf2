#pragma once

// An Inference as a summary, as files and as a page.

#include <filesystem>
#include <string>

#include "cli/page.hpp"
#include "cli/report.hpp"
#include "heatbath/infer.hpp"

namespace heatbath::cli {

void add_inference(Report& report, const FactorGraph& model, const Inference& result, bool json);

/// In the UAI competition's format: MAR, PR or MPE.
std::string encode_result(Task task, const Inference& result);

/// In the format that the extension names: .npy or .csv.
std::string encode_samples(const std::filesystem::path& path, const Lists<int>& samples,
                           int variables);

void add_figures(Page& page, const FactorGraph& model, const Inference& result);

}  // namespace heatbath::cli
