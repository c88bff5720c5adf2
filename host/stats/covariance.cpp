#include "host/stats/covariance.hpp"

#include <cmath>
#include <numeric>
#include <span>

#include "host/stats/selection.hpp"

namespace heatbath {
namespace {

/// On its mean, which unlike its medians lies on any straight ridge that the draws do.
void centre_each_chain(std::vector<double>& draws, int chains, int variables) {
  const std::size_t length = draws.size() / chains;
  for (std::size_t first = 0; first < draws.size(); first += length) {
    for (int i = 0; i < variables; ++i) {
      const double origin = draws[first + i];
      double sum = 0;
      for (std::size_t at = first + i; at < first + length; at += variables)
        sum += draws[at] -= origin;
      const double mean = sum * variables / static_cast<double>(length);
      for (std::size_t at = first + i; at < first + length; at += variables) draws[at] -= mean;
    }
  }
}

bool decompose(std::vector<double>& matrix, int n) {
  for (int i = 0; i < n; ++i) {
    const auto row = std::span(matrix).subspan(i * n, n);
    for (int j = 0; j <= i; ++j) {
      const auto above = std::span(matrix).subspan(j * n, n);
      const double rest =
          row[j] - std::inner_product(row.begin(), row.begin() + j, above.begin(), 0.0);
      if (j == i && (rest <= 1e-14 * row[i] || !std::isfinite(rest))) return false;
      row[j] = j == i ? std::sqrt(rest) : rest / above[j];
    }
  }
  return true;
}

}  // namespace

std::optional<std::vector<double>> covariance_factor(std::vector<double> draws, int chains,
                                                     int variables) {
  centre_each_chain(draws, chains, variables);
  // Five median deviations, which is 3.4 standard ones of a normal.
  std::vector<double> reach(variables);
  for (int i = 0; i < variables; ++i) {
    std::vector<double> sizes;
    for (std::size_t at = i; at < draws.size(); at += variables)
      sizes.push_back(std::abs(draws[at]));
    reach[i] = 5 * select_median(sizes);
    if (reach[i] == 0) return std::nullopt;
  }
  const double count = static_cast<double>(draws.size()) / variables;
  std::vector<double> matrix(std::size_t{1} * variables * variables);
  for (auto draw = draws.begin(); draw != draws.end(); draw += variables) {
    double far = 1;
    for (int i = 0; i < variables; ++i) far = std::max(far, std::abs(draw[i]) / reach[i]);
    for (int i = 0; i < variables; ++i) {
      const double weighted = draw[i] / (far * far * count);
      for (int j = 0; j <= i; ++j) matrix[i * variables + j] += weighted * draw[j];
    }
  }
  return decompose(matrix, variables) ? std::optional(matrix) : std::nullopt;
}

}  // namespace heatbath
