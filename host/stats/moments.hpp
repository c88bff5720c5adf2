#pragma once

#include <span>

#include "host/stats/chains.hpp"

namespace heatbath {

/// Exact if the values are all the same.
double mean_of(std::span<const double> values);

/// Divided by one less than their number, and 0 for a single value.
double variance_of(std::span<const double> values);

/// The analysis of variance of some pieces of chains.
struct Spread {
  double mean;
  double between;  ///< The variance of the pieces' means.
  double within;   ///< The mean of the pieces' variances.
};

/// Of the chains c with c % superchains == superchain, which by default is all of them.
Spread spread_of(const Chains& chains, int superchain = 0, int superchains = 1);

}  // namespace heatbath
