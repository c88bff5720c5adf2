#pragma once

#include <functional>
#include <span>

namespace heatbath::test {

/// A sampler passes above this p-value, and a wrong one must fall below its square.
inline constexpr double kSignificance = 1e-4;

/// Pearson's test of independent counts against weights, which need not sum to 1. Outcomes that
/// are expected fewer than 10 times are pooled.
double chi_square_p(std::span<const double> counts, std::span<const double> weights);

/// The same for independent draws against a distribution function, in 32 equally likely bins.
double distribution_p(std::span<const double> draws, const std::function<double(double)>& cdf);

double normal_cdf(double x);

/// The chance of a chi-square at least this large.
double chi_square_tail(double statistic, double degrees);

}  // namespace heatbath::test
