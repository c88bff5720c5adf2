#include "host/chains/starts.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "heatbath/error.hpp"
#include "host/chains/chain_field.hpp"
#include "kernels/lanes/distributions.hpp"

namespace heatbath {
namespace {

constexpr std::uint32_t kUsualTries = 4;
constexpr std::uint32_t kMostTries = 200;

/// Sizes are spread evenly over powers of two. Later tries range from 2^-24 to 2^24, and every
/// other one is positive in all its variables, since supports often are.
void add_candidate(const Target& target, const Clock& clock, int chain,
                   std::vector<double>& points) {
  const scalar::Random random(clock, Stream::chain_starts, 0, chain);
  const int far_twos = static_cast<int>(random(kMaxVariables)[0] % 49) - 24;
  for (int i = 0; i < target.variables(); ++i) {
    const scalar::RandomWords words = random(i);
    const int twos = clock.sweep < kUsualTries ? static_cast<int>(words[0] % 8) : far_twos;
    const double size = std::ldexp(
        clock.sweep < kUsualTries ? 0.5 + scalar::uniform(words[1]) / 2 : scalar::uniform(words[1]),
        twos);
    const bool is_negative = clock.sweep % 2 == 0 && words[2] % 2 == 1;
    points.push_back(target.centre() + target.spread() * (is_negative ? -size : size));
  }
}

}  // namespace

void check_start(Backend& backend, const Target& target, const std::vector<double>& start) {
  if (std::ssize(start) != target.variables()) {
    throw InputError(fmt::format("the start has {} values, but the variables are {}", start.size(),
                                 fmt::join(target.names(), ", ")));
  }
  const double log_density = evaluate(backend, target, start).front();
  if (std::isfinite(log_density)) return;
  const char* what =
      std::isnan(log_density) ? "undefined" : (log_density < 0 ? "zero" : "infinite");
  throw InputError(fmt::format("the density is {} at the start {}{}", what, target.describe(start),
                               target.blame(start)));
}

std::vector<double> dispersed_starts(Backend& backend, const Target& target, int count,
                                     std::uint64_t seed) {
  const int variables = target.variables();
  const auto wanted = static_cast<std::size_t>(count) * variables;
  std::vector<double> starts;
  std::vector<double> points;
  for (std::uint32_t attempt = 0; attempt < kMostTries && starts.size() < wanted; ++attempt) {
    points.clear();
    for (int chain = 0; chain < count; ++chain)
      add_candidate(target, {seed, attempt}, chain, points);
    auto point = points.begin();
    for (const double log_density : evaluate(backend, target, points)) {
      if (std::isfinite(log_density)) starts.insert(starts.end(), point, point + variables);
      point += variables;
    }
  }
  if (starts.empty()) {
    const std::vector<double> centre(variables, target.centre());
    throw InputError(
        fmt::format("found no point where the density is positive and finite, so give a start; it "
                    "is not at {}{}",
                    target.describe(centre), target.blame(centre)));
  }
  for (std::size_t i = 0; starts.size() < wanted; ++i) starts.push_back(starts[i]);
  starts.resize(wanted);
  return starts;
}

}  // namespace heatbath
