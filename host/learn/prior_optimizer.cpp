#include "host/learn/prior_optimizer.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "kernels/lanes/distributions.hpp"

namespace heatbath {
namespace {

constexpr double kFactorRate = 0.008;
constexpr double kWeightRate = 0.06;
constexpr double kLinkRate = 0.046;

/// Weak links let the chains mix, and keep them from locking into one texture.
constexpr double kLinkDecay = 0.01;

constexpr double kMeanDecay = 0.9;
constexpr double kSquareDecay = 0.99;

/// Added to each diagonal, so that no direction is left without precision.
constexpr double kRidge = 1e-6;
constexpr double kLargestLogWeight = 20;

/// The direction in which each axis of the links points in each mirror.
constexpr std::array<std::array<int, link::kAxes>, clique::kMirrors> kMirroredAxes{
    {{0, 1, 2, 3}, {4, 1, 3, 2}, {0, 5, 7, 6}, {4, 5, 6, 7}}};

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
    orbit = {std::vector<Factor>(1), std::vector<Variable>(clique::kScales)};
    for (int i = 0; i < kPriorOrder; ++i) {
      for (int j = 0; j < kPriorOrder; ++j) {
        const auto words = scalar::Random({seed, 0}, Stream::training_start, 0, site++)();
        orbit.factors[0][i][j].value = (i == j ? 0.15 : 0) + 0.02 * scalar::normals(words)[0];
      }
    }
  }
}

void PriorOptimizer::add_chroma() {
  for (Orbit& orbit : orbits_) {
    Orbit colour{std::vector<Factor>(2), {}};
    for (int i = 0; i < kPriorOrder; ++i) {
      for (int j = 0; j < kPriorOrder; ++j) {
        for (Factor& factor : colour.factors) factor[i][j].value = orbit.factors[0][i][j].value;
      }
    }
    for (const Variable& luma : orbit.log_weights) {
      colour.log_weights.insert(colour.log_weights.end(), clique::kScales, {luma.value});
    }
    orbit = colour;
  }
  for (Variable& strength : links_) strength = {strength.value};
  mean_bias_ = square_bias_ = 1;
}

std::vector<double> PriorOptimizer::matrix_of(const Factor& factor) {
  std::vector<double> matrix;
  for (int i = 0; i < kPriorOrder; ++i) {
    for (int j = 0; j < kPriorOrder; ++j) {
      double product = 0;
      for (const auto& row : factor) product += row[i].value * row[j].value;
      matrix.push_back(
          shortened(product * (frequency_scale(i) * frequency_scale(j)) + (i == j ? kRidge : 0)));
    }
  }
  return matrix;
}

Prior::Mixture PriorOptimizer::mixture() const {
  Prior::Mixture mixture;
  for (const Orbit& orbit : orbits_) {
    Prior::Component& component = mixture.components.emplace_back();
    for (const Factor& factor : orbit.factors) component.matrices.push_back(matrix_of(factor));
    for (const Variable& weight : orbit.log_weights) {
      component.log_weights.push_back(shortened(weight.value));
    }
  }
  for (const Variable& strength : links_) {
    mixture.links.push_back(static_cast<int>(std::lround(strength.value)));
  }
  return mixture;
}

void PriorOptimizer::step(const CliqueStatistics& contrast, double share) {
  mean_bias_ *= kMeanDecay;
  square_bias_ *= kSquareDecay;
  // Colour starts near its answer, and takes smaller steps.
  const double decay =
      (1 + std::cos(std::numbers::pi * share)) / 2 / static_cast<double>(orbits_[0].factors.size());

  for (int o = 0; o < clique::kOrbits; ++o) {
    Orbit& orbit = orbits_[o];
    for (std::size_t kind = 0; kind < orbit.factors.size(); ++kind) {
      descend(orbit.factors[kind], contrast.orbits[o].scatters[kind], kFactorRate * decay);
    }
    for (std::size_t i = 0; i < orbit.log_weights.size(); ++i) {
      Variable& weight = orbit.log_weights[i];
      descend(weight, -contrast.orbits[o].counts[i], kWeightRate * decay);
      weight.value = std::clamp(weight.value, -kLargestLogWeight, kLargestLogWeight);
    }
  }
  descend_links(contrast.pairs, kLinkRate * decay);
}

/// A link is as strong as its mirror images, so each takes the gradients of all four.
void PriorOptimizer::descend_links(const std::vector<float>& pairs, double rate) {
  for (int i = 0; i < link::kStrengths; ++i) {
    const int axis = i / link::kTraits / link::kTraits;
    std::array<double, clique::kMirrors> counts{};
    for (int mirror = 0; mirror < clique::kMirrors; ++mirror) {
      const auto seen = [&](int trait) {
        return trait < clique::kComponents ? trait ^ mirror : trait;
      };
      counts[mirror] =
          pairs[link::strength(kMirroredAxes[mirror][axis], seen(i / link::kTraits % link::kTraits),
                               seen(i % link::kTraits))];
    }
    descend(links_[i], -((counts[0] + counts[1]) + (counts[2] + counts[3])), rate);
    links_[i].value = std::clamp<double>(links_[i].value * (1 - rate * kLinkDecay),
                                         -link::kStrongest, link::kStrongest);
  }
}

/// The gradient of <D B' B D, scatter> / 2 is B D scatter D.
void PriorOptimizer::descend(Factor& factor, const CliqueStatistics::Scatter& scatter,
                             double rate) const {
  for (auto& row : factor) {
    std::array<double, kPriorOrder> gradient{};
    for (int i = 0; i < kPriorOrder; ++i) {
      const double scaled = row[i].value * frequency_scale(i);
      for (int j = 0; j < kPriorOrder; ++j) gradient[j] += scaled * scatter[i + 1][j + 1];
    }
    for (int j = 0; j < kPriorOrder; ++j) descend(row[j], gradient[j] * frequency_scale(j), rate);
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
