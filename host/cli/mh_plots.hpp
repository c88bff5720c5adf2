#pragma once

#include "cli/page.hpp"
#include "heatbath/mh.hpp"

namespace heatbath::cli {

/// Of the first few chains.
Plot trace_plot(const MhResult& result, int variable);

/// A histogram of the draws and, with one or two variables, the target's own marginal. Both are
/// scaled to the share of the draws that the plot spans.
Plot density_plot(const MhOptions& options, const MhResult& result, int variable);

}  // namespace heatbath::cli
