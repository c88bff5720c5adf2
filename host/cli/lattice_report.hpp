#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.hpp"
#include "cli/lattice_options.hpp"
#include "cli/page.hpp"
#include "cli/report.hpp"
#include "heatbath/image.hpp"
#include "heatbath/lattice.hpp"

namespace heatbath::cli {

/// What `ising` and `potts` tell the user: the summary or JSON, the page, and the files.
class LatticeReport {
 public:
  LatticeReport(std::string_view model, std::span<const std::int64_t> shape,
                const LatticeOutputs& outputs);

  Report& summary() { return summary_; }

  void add_sampling(const LatticeResult& result, int labels);
  void add_picture(const Corner& corner, int labels, std::string_view caption);
  void add_file(const char* field, const std::filesystem::path& path, std::string bytes);

  /// A reason to distrust the results, which makes the exit status 3.
  void add_doubt(std::string message) { doubts_.push_back(std::move(message)); }

  /// Writes the files and prints the rest.
  Status finish(const RunReport& run);

 private:
  Json add_estimates(const LatticeEstimates& estimates);
  void add_plots(std::vector<LatticeEstimates> scan);

  const LatticeOutputs& outputs_;
  Report summary_;
  Page page_;
  std::vector<FileContents> files_;
  std::vector<std::string> doubts_;
};

}  // namespace heatbath::cli
