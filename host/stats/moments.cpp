#include "host/stats/moments.hpp"

#include <array>
#include <vector>

namespace heatbath {
namespace {

/// In four parts, so that an addition need not wait for the one before it.
template <class Term>
double sum_over(std::span<const double> values, Term term) {
  std::array<double, 4> parts{};
  for (; values.size() >= parts.size(); values = values.subspan(parts.size())) {
    for (std::size_t i = 0; i < parts.size(); ++i) parts[i] += term(values[i]);
  }
  for (const double value : values) parts[0] += term(value);
  return (parts[0] + parts[2]) + (parts[1] + parts[3]);
}

double variance_about(double mean, std::span<const double> values) {
  if (values.size() < 2) return 0;
  return sum_over(values, [mean](double value) { return (value - mean) * (value - mean); }) /
         static_cast<double>(values.size() - 1);
}

}  // namespace

double mean_of(std::span<const double> values) {
  const double origin = values.front();
  const double sum = sum_over(values, [origin](double value) { return value - origin; });
  return origin + sum / static_cast<double>(values.size());
}

double variance_of(std::span<const double> values) {
  return variance_about(mean_of(values), values);
}

Spread spread_of(const Chains& chains, int superchain, int superchains) {
  std::vector<double> means;
  means.reserve(chains.pieces() / superchains + chains.pieces_a_chain());
  double variances = 0;
  for (std::int64_t chain = superchain; chain < chains.chains(); chain += superchains) {
    for (int part = 0; part < chains.pieces_a_chain(); ++part) {
      const std::span<const double> piece = chains.piece(chain * chains.pieces_a_chain() + part);
      variances += variance_about(means.emplace_back(mean_of(piece)), piece);
    }
  }
  const double mean = mean_of(means);
  return {mean, variance_about(mean, means), variances / static_cast<double>(means.size())};
}

}  // namespace heatbath
