#include "host/learn/prior_optimizer.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "kernels/lanes/distributions.hpp"

namespace heatbath {
namespace {

constexpr double kFactorRate = 0.006;
constexpr double kWeightRate = 0.04;
constexpr double kMeanDecay = 0.9;
constexpr double kSquareDecay = 0.99;

/// Added to each diagonal, so that no direction is left without precision.
constexpr double kRidge = 1e-6;
constexpr double kLargestLogWeight = 20;

/// Entry i of D, for coefficient i + 1.
double frequency_scale(int i) {
  const int u = (i + 1) % clique::kSide;
  const int v = (i + 1) / clique::kSide;
  return std::sqrt(u * u + v * v);
}

/// Single precision is all that the kernels use, and seven digits keep the file short.
double shortened(double value) { return std::round(value * 1e7) / 1e7; }

}  // namespace

PriorOptimizer::PriorOptimizer(std::uint64_t seed) {
  // Near a multiple of the identity, with enough noise to tell the orbits and mirrors apart.
  std::uint64_t site = 0;
  for (Orbit& orbit : orbits_) {
    for (int i = 0; i < kPriorOrder; ++i) {
      for (int j = 0; j < kPriorOrder; ++j) {
        const auto words = scalar::Random({seed, 0}, Stream::training_start, 0, site++)();
        orbit.factor[i][j].value = (i == j ? 0.15 : 0) + 0.02 * scalar::normals(words)[0];
      }
    }
  }
}

Prior PriorOptimizer::prior() const {
  Prior prior;
  for (const Orbit& orbit : orbits_) {
    Prior::Component& component = prior.components.emplace_back();
    for (int i = 0; i < kPriorOrder; ++i) {
      for (int j = 0; j < kPriorOrder; ++j) {
        double product = 0;
        for (const auto& row : orbit.factor) product += row[i].value * row[j].value;
        component.matrix.push_back(
            shortened(product * (frequency_scale(i) * frequency_scale(j)) + (i == j ? kRidge : 0)));
      }
    }
    for (const Variable& weight : orbit.log_weights) {
      component.log_weights.push_back(shortened(weight.value));
    }
  }
  return prior;
}

void PriorOptimizer::step(const CliqueStatistics& contrast, double share) {
  mean_bias_ *= kMeanDecay;
  square_bias_ *= kSquareDecay;
  const double decay = (1 + std::cos(std::numbers::pi * share)) / 2;

  for (int o = 0; o < clique::kOrbits; ++o) {
    const CliqueStatistics::Orbit& statistics = contrast.orbits[o];
    // The gradient of <D B' B D, scatter> / 2 is B D scatter D.
    for (auto& row : orbits_[o].factor) {
      std::array<double, kPriorOrder> gradient{};
      for (int i = 0; i < kPriorOrder; ++i) {
        const double scaled = row[i].value * frequency_scale(i);
        for (int j = 0; j < kPriorOrder; ++j)
          gradient[j] += scaled * statistics.scatter[i + 1][j + 1];
      }
      for (int j = 0; j < kPriorOrder; ++j) {
        descend(row[j], gradient[j] * frequency_scale(j), kFactorRate * decay);
      }
    }
    for (int scale = 0; scale < clique::kScales; ++scale) {
      Variable& weight = orbits_[o].log_weights[scale];
      descend(weight, -statistics.counts[scale], kWeightRate * decay);
      weight.value = std::clamp(weight.value, -kLargestLogWeight, kLargestLogWeight);
    }
  }
}

void PriorOptimizer::descend(Variable& variable, double gradient, double rate) const {
  constexpr double kLeastSpread = 1e-8;
  variable.mean_gradient = std::lerp(gradient, variable.mean_gradient, kMeanDecay);
  variable.mean_square = std::lerp(gradient * gradient, variable.mean_square, kSquareDecay);
  variable.value -= rate * variable.mean_gradient / (1 - mean_bias_) /
                    (std::sqrt(variable.mean_square / (1 - square_bias_)) + kLeastSpread);
}

}  // namespace heatbath
