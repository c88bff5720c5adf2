#pragma once

#include "host/stats/chains.hpp"

namespace heatbath {

/// The effective sample size of the mean, as Vehtari and others (2021) define it, for pieces of at
/// least 2 values. Pieces that disagree count as correlation at every lag. N values are worth at
/// most N log10 N, and N if they are all the same.
double effective_size(const Chains& chains);

/// N times the variance of the mean of whole chains. It sums correlations as effective_size() does,
/// but about the common mean: that one's errors are up to a quarter too large for short chains.
double long_run_variance(const Chains& chains);

/// The effective sample size from the spread of the superchains' means, or of the chains' if
/// `superchains` is 0, which needs no length. NaN if there is only one.
double effective_size_of_ensemble(const Chains& chains, int superchains);

}  // namespace heatbath
