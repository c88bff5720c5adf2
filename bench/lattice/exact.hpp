#pragma once

// Known values that the baselines must give.

#include <array>
#include <cmath>
#include <vector>

#include "bench/lattice/plain_labels.hpp"

namespace heatbath::bench {

/// Of the infinite square lattice, for beta above 0.4407 (Yang, 1952).
inline double exact_magnetization(double beta) {
  return std::pow(1 - std::pow(std::sinh(2 * beta), -4), 0.125);
}

/// An open lattice of 3 x 3 sites, numbered in row-major order.
struct NineSites {
  static constexpr int kSide = 3;
  static constexpr int kSites = kSide * kSide;
  static constexpr int kLabels = PlainLabels::kLabels;
  using Labels = std::array<int, kSites>;

  std::vector<float> unary;
  double beta;

  /// The unary costs + beta x the bonds whose labels differ.
  [[nodiscard]] double cost(const Labels& labels) const {
    double sum = 0;
    for (int site = 0; site < kSites; ++site) {
      sum += unary[site * kLabels + labels[site]];
      if (site % kSide > 0 && labels[site] != labels[site - 1]) sum += beta;
      if (site >= kSide && labels[site] != labels[site - kSide]) sum += beta;
    }
    return sum;
  }

  /// Sums over the labels of the four odd sites, given which the even ones are independent.
  [[nodiscard]] double exact_mean_cost() const {
    double total_weight = 0;
    double total_cost = 0;
    for (int odd = 0; odd < kLabels * kLabels * kLabels * kLabels; ++odd) {
      Labels labels{};
      for (int site = 1, rest = odd; site < kSites; site += 2, rest /= kLabels) {
        labels[site] = rest % kLabels;
      }
      const double base = cost(labels);
      double weight = std::exp(-base);
      double mean = base;
      for (int site = 0; site < kSites; site += 2) {
        double site_weight = 0;
        double site_cost = 0;
        for (Labels other = labels; other[site] < kLabels; ++other[site]) {
          const double extra = cost(other) - base;
          site_weight += std::exp(-extra);
          site_cost += std::exp(-extra) * extra;
        }
        weight *= site_weight;
        mean += site_cost / site_weight;
      }
      total_weight += weight;
      total_cost += weight * mean;
    }
    return total_cost / total_weight;
  }
};

}  // namespace heatbath::bench
