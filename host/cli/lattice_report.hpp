#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "cli/lattice_options.hpp"
#include "cli/page.hpp"
#include "cli/results.hpp"
#include "heatbath/lattice.hpp"

namespace heatbath::cli {

/// What `ising` and `potts` tell the user: the summary or JSON, the page, and the files.
class LatticeReport {
 public:
  LatticeReport(std::string_view model, std::span<const std::int64_t> shape,
                const LatticeOutputs& outputs);

  Results& summary() { return summary_; }

  void add_sampling(const LatticeResult& result, int labels);
  void add_picture(const Corner& corner, int labels, std::string_view caption);

  /// Writes the files and prints the rest.
  Status finish(const RunReport& run);

 private:
  Json add_estimates(const LatticeEstimates& estimates);
  void add_plots(std::vector<LatticeEstimates> scan);

  const LatticeOutputs& outputs_;
  Results summary_;
  Page page_;
};

}  // namespace heatbath::cli
