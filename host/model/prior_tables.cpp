#include "host/model/prior_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

#include "heatbath/error.hpp"

namespace heatbath {
namespace {

using Window = std::array<double, clique::kPixels>;

/// Weights and entries within these bounds keep the kernels' floats in range.
constexpr double kLargestLogWeight = 25;
constexpr double kLargestEntry = 1e4;
constexpr double kLeastPivot = 1e-8;

/// By Gaussian elimination, whose pivots are all positive for such a matrix alone.
bool is_symmetric_positive_definite(std::vector<double> matrix) {
  const auto at = [&](int row, int column) -> double& {
    return matrix[row * kPriorOrder + column];
  };
  for (int i = 0; i < kPriorOrder; ++i) {
    for (int j = 0; j < i; ++j) {
      if (at(i, j) != at(j, i)) return false;
    }
  }
  for (int pivot = 0; pivot < kPriorOrder; ++pivot) {
    if (at(pivot, pivot) < kLeastPivot) return false;
    for (int row = pivot + 1; row < kPriorOrder; ++row) {
      const double factor = at(row, pivot) / at(pivot, pivot);
      for (int column = pivot; column < kPriorOrder; ++column) {
        at(row, column) -= factor * at(pivot, column);
      }
    }
  }
  return true;
}

bool has_values(const std::vector<double>& values, int count, double largest) {
  return std::ssize(values) == count &&
         std::ranges::all_of(values, [&](double value) { return std::abs(value) <= largest; });
}

/// kLowestScale times the component's matrix, over the coefficients of clique::transform().
std::array<Window, clique::kPixels> lowest_precision(const Prior::Component& orbit, int mirror) {
  std::array<Window, clique::kPixels> precision{};
  for (int i = 1; i < clique::kPixels; ++i) {
    for (int j = 1; j < clique::kPixels; ++j) {
      precision[i][j] = clique::kLowestScale * orbit.matrix[(i - 1) * kPriorOrder + j - 1] *
                        coefficient_factor(i, mirror) * coefficient_factor(j, mirror);
    }
  }
  return precision;
}

/// T' precision T, where T is the matrix of clique::transform().
void set_pixel_precision(MatrixTable& table, int component,
                         const std::array<Window, clique::kPixels>& precision) {
  std::array<Window, clique::kPixels> responses{};
  for (int pixel = 0; pixel < clique::kPixels; ++pixel) {
    responses[pixel][pixel] = 1;
    responses[pixel] = clique::transform(responses[pixel]);
  }
  for (int p = 0; p < clique::kPixels; ++p) {
    Window row{};
    for (int i = 0; i < clique::kPixels; ++i) {
      for (int j = 0; j < clique::kPixels; ++j) row[j] += responses[p][i] * precision[i][j];
    }
    for (int q = p; q < clique::kPixels; ++q) {
      table.set(component, p, q,
                static_cast<float>(
                    std::inner_product(row.begin(), row.end(), responses[q].begin(), 0.0)));
    }
  }
}

}  // namespace

double coefficient_factor(int coefficient, int mirror) {
  // The transform's even rows have the squared length 4, and its odd rows 10.
  const int parity = clique::parity(coefficient);
  const int squared_length = ((parity & 1) != 0 ? 10 : 4) * ((parity & 2) != 0 ? 10 : 4);
  const bool negated = std::popcount(static_cast<unsigned>(parity & mirror)) == 1;
  return (negated ? -1 : 1) / std::sqrt(squared_length);
}

void check_prior(const Prior& prior) {
  if (prior.components.size() != clique::kOrbits) {
    throw InputError(
        fmt::format("a prior has {} components, not {}", clique::kOrbits, prior.components.size()));
  }
  for (int orbit = 0; orbit < clique::kOrbits; ++orbit) {
    const Prior::Component& component = prior.components[orbit];
    if (!has_values(component.log_weights, clique::kScales, kLargestLogWeight)) {
      throw InputError(fmt::format("component {} of the prior needs {} log weights within +-{}",
                                   orbit, clique::kScales, kLargestLogWeight));
    }
    if (!has_values(component.matrix, kPriorOrder * kPriorOrder, kLargestEntry) ||
        !is_symmetric_positive_definite(component.matrix)) {
      throw InputError(
          fmt::format("component {0} of the prior needs a symmetric, positive definite "
                      "{1} x {1} matrix with entries within +-{2}",
                      orbit, kPriorOrder, kLargestEntry));
    }
  }
}

PriorTables::PriorTables(const Prior& prior) {
  check_prior(prior);
  for (int orbit = 0; orbit < clique::kOrbits; ++orbit) {
    const Prior::Component& component = prior.components[orbit];
    for (int scale = 0; scale < clique::kScales; ++scale) {
      mixture.weight[orbit][scale] = static_cast<float>(std::exp(component.log_weights[scale]));
    }
    const auto precision = lowest_precision(component, 0);
    for (int product = 0; product < clique::kProducts; ++product) {
      const auto [i, j] = clique::kProductFactors[product];
      mixture.exponent[product][orbit] =
          static_cast<float>((i == j ? -0.5 : -1) * std::numbers::log2e * precision[i][j]);
    }
    for (int mirror = 0; mirror < clique::kMirrors; ++mirror) {
      set_pixel_precision(precisions, orbit * clique::kMirrors + mirror,
                          lowest_precision(component, mirror));
    }
  }
}

}  // namespace heatbath
