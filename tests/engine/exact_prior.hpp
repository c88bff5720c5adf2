#pragma once

// The prior's definition in docs/model.md, in double precision and with none of the kernels' code.

#include <array>
#include <cmath>
#include <vector>

#include "heatbath/prior.hpp"

namespace heatbath::test {

using ExactWindow = std::array<double, 16>;

/// Coefficients 1 to 15 of a window as seen in a mirror.
inline std::array<double, 15> exact_coefficients(const ExactWindow& window, int mirror) {
  const double a = 2 / std::sqrt(10.0);
  const double b = 1 / std::sqrt(10.0);
  const std::array<std::array<double, 4>, 4> basis = {
      {{0.5, 0.5, 0.5, 0.5}, {a, b, -b, -a}, {0.5, -0.5, -0.5, 0.5}, {b, -a, a, -b}}};
  std::array<double, 15> coefficients{};
  for (int p = 0; p < 16; ++p) {
    const int x = (mirror & 1) != 0 ? 3 - p % 4 : p % 4;
    const int y = (mirror & 2) != 0 ? 3 - p / 4 : p / 4;
    for (int k = 1; k < 16; ++k)
      coefficients[k - 1] += basis[k / 4][y] * basis[k % 4][x] * window[p];
  }
  return coefficients;
}

/// u' A v, for the matrix of one of the 32 components.
inline double exact_form(const Prior& prior, int component, const ExactWindow& u,
                         const ExactWindow& v) {
  const auto f = exact_coefficients(u, component % 4);
  const auto g = exact_coefficients(v, component % 4);
  double sum = 0;
  for (int i = 0; i < 15 * 15; ++i) {
    sum += f[i / 15] * prior.components[component / 4].matrix[i] * g[i % 15];
  }
  return sum;
}

inline double exact_lambda(int scale) { return 2e-5 * std::pow(4, scale); }

/// The terms of a window's potential: element 8 component + scale.
inline std::vector<double> exact_terms(const Prior& prior, const ExactWindow& window) {
  std::vector<double> terms;
  for (int component = 0; component < 32; ++component) {
    const double form = exact_form(prior, component, window, window);
    for (int scale = 0; scale < 8; ++scale) {
      terms.push_back(std::exp(prior.components[component / 4].log_weights[scale] -
                               exact_lambda(scale) * form / 2));
    }
  }
  return terms;
}

}  // namespace heatbath::test
