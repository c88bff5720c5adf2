#include "host/stats/moments.hpp"

#include <vector>

namespace heatbath {
namespace {

double variance_about(double mean, std::span<const double> values) {
  if (values.size() < 2) return 0;
  double sum = 0;
  for (const double value : values) sum += (value - mean) * (value - mean);
  return sum / static_cast<double>(values.size() - 1);
}

}  // namespace

double mean_of(std::span<const double> values) {
  double sum = 0;
  for (const double value : values) sum += value - values.front();
  return values.front() + sum / static_cast<double>(values.size());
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
