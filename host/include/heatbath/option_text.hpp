#pragma once

// Options as the command line and Python spell them. An InputError from these reads on from the
// option's name: "must be ..., not '...'".

#include <optional>
#include <string_view>

#include "heatbath/mh.hpp"
#include "heatbath/potts.hpp"

namespace heatbath {

/// A finite number above 0.
double parse_positive(std::string_view text);

/// "adapted", "uniform:HALF_WIDTH", "normal:SD", "log-normal:SD" or "chi-square".
Proposal parse_proposal(std::string_view text);

/// "potts", or "linear" or "quadratic" with an optional ":CAP". Empty for any other name.
std::optional<Pairwise> parse_pairwise(std::string_view text);

}  // namespace heatbath
