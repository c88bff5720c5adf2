#pragma once

// An ensemble's result as text, as a file of draws and as a page.

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "cli/page.hpp"
#include "heatbath/mh.hpp"

namespace heatbath::cli {

/// Each number with the digits that mean something.
struct VariableText {
  std::string mean;
  std::string sd;
  std::vector<std::string> quantiles;
  std::string ess;
  std::string tail_ess;
  std::string rhat;
  std::string nested_rhat;
};

VariableText text_of(const Variable& variable);

/// Labels and lines on the acceptance, the effort and the thinning.
std::vector<std::pair<std::string, std::string>> run_lines(const MhResult& result);

/// In the format that the extension names: .npy or .csv.
std::string encode_draws(const std::filesystem::path& path, const MhResult& result);

Page page_of(const std::string& title, const MhOptions& options, const MhResult& result);

}  // namespace heatbath::cli
