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

/// u' A v, for a matrix of one of the 32 components.
inline double exact_form(const Prior::Mixture& mixture, int component, int matrix,
                         const ExactWindow& u, const ExactWindow& v) {
  const auto f = exact_coefficients(u, component % 4);
  const auto g = exact_coefficients(v, component % 4);
  double sum = 0;
  for (int i = 0; i < 15 * 15; ++i) {
    sum += f[i / 15] * mixture.components[component / 4].matrices[matrix][i] * g[i % 15];
  }
  return sum;
}

inline double exact_lambda(int scale) { return 2e-5 * std::pow(4, scale); }

/// The terms of the potential of a grey window, or of luma's and chroma's: by component, then by
/// scale, and then by chroma's scale.
inline std::vector<double> exact_terms(const Prior::Mixture& mixture,
                                       const std::vector<ExactWindow>& windows) {
  std::vector<double> terms;
  for (int component = 0; component < 32; ++component) {
    std::array<double, 2> forms{};
    for (std::size_t k = 0; k < windows.size(); ++k) {
      const int matrix = k == 0 ? 0 : 1;
      forms[matrix] += exact_form(mixture, component, matrix, windows[k], windows[k]);
    }
    const std::vector<double>& log_weights = mixture.components[component / 4].log_weights;
    for (int i = 0; i < std::ssize(log_weights); ++i) {
      const double energy =
          exact_lambda(windows.size() == 1 ? i : i / 8) * forms[0] + exact_lambda(i % 8) * forms[1];
      terms.push_back(std::exp(log_weights[i] - energy / 2));
    }
  }
  return terms;
}

}  // namespace heatbath::test
