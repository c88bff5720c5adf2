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

/// kLowestScale times a component's matrix, over the coefficients of clique::transform().
std::array<Window, clique::kPixels> lowest_precision(const std::vector<double>& matrix,
                                                     int mirror) {
  std::array<Window, clique::kPixels> precision{};
  for (int i = 1; i < clique::kPixels; ++i) {
    for (int j = 1; j < clique::kPixels; ++j) {
      precision[i][j] = clique::kLowestScale * matrix[(i - 1) * kPriorOrder + j - 1] *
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

link::Table packed_links(const std::vector<int>& strengths) {
  link::Table table{};
  for (int direction = 0; direction < link::kDirections; ++direction) {
    for (int own = 0; own < link::kTraits; ++own) {
      for (int other = 0; other < link::kTraits; ++other) {
        const std::uint32_t byte =
            strengths[link::strength(direction, own, other)] + link::kStrongest;
        std::uint32_t& word = other < clique::kComponents
                                  ? table.by_component[direction][own / 4][other]
                                  : table.by_scale[direction][own / 4][other - clique::kComponents];
        word |= byte << 8 * (own % 4);
      }
    }
  }
  return table;
}

void check_mixture(const Prior::Mixture& mixture, std::string_view name, int matrices) {
  if (mixture.components.size() != clique::kOrbits) {
    throw InputError(fmt::format("a prior has {} {} components, not {}", clique::kOrbits, name,
                                 mixture.components.size()));
  }
  if (mixture.links.size() != link::kStrengths || std::ranges::any_of(mixture.links, [](int n) {
        return n < -link::kStrongest || n > link::kStrongest;
      })) {
    throw InputError(fmt::format("the {} links of the prior need {} strengths within +-{}", name,
                                 link::kStrengths, link::kStrongest));
  }
  const int weights = matrices == 1 ? clique::kScales : clique::kScales * clique::kScales;
  const auto is_proper = [](const std::vector<double>& matrix) {
    return has_values(matrix, kPriorOrder * kPriorOrder, kLargestEntry) &&
           is_symmetric_positive_definite(matrix);
  };
  for (int orbit = 0; orbit < clique::kOrbits; ++orbit) {
    const Prior::Component& component = mixture.components[orbit];
    if (!has_values(component.log_weights, weights, kLargestLogWeight)) {
      throw InputError(fmt::format("{} component {} of the prior needs {} log weights within +-{}",
                                   name, orbit, weights, kLargestLogWeight));
    }
    if (std::ssize(component.matrices) != matrices ||
        !std::ranges::all_of(component.matrices, is_proper)) {
      throw InputError(fmt::format(
          "{0} component {1} of the prior needs {2}, symmetric, positive definite and {3} x {3}, "
          "with entries within +-{4}",
          name, orbit, matrices == 1 ? "one matrix" : "two matrices", kPriorOrder, kLargestEntry));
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
  check_mixture(prior.grey, "grey", 1);
  check_mixture(prior.colour, "colour", 2);
}

PriorTables::PriorTables(const Prior::Mixture& mixture)
    : precisions(mixture.components[0].matrices.size()),
      forms(precisions.size()),
      weights(clique::kOrbits * mixture.components[0].log_weights.size()),
      links(packed_links(mixture.links)) {
  for (int orbit = 0; orbit < clique::kOrbits; ++orbit) {
    const std::vector<double>& log_weights = mixture.components[orbit].log_weights;
    for (int i = 0; i < std::ssize(log_weights); ++i) {
      weights[forms.size() == 1
                  ? clique::weight_place(orbit, i)
                  : clique::colour_weight_place(orbit, i / clique::kScales, i % clique::kScales)] =
          static_cast<float>(std::exp(log_weights[i]));
    }
    for (std::size_t kind = 0; kind < forms.size(); ++kind) {
      const std::vector<double>& matrix = mixture.components[orbit].matrices[kind];
      const auto precision = lowest_precision(matrix, 0);
      for (int product = 0; product < clique::kProducts; ++product) {
        const auto [i, j] = clique::kProductFactors[product];
        forms[kind][product][orbit] =
            static_cast<float>((i == j ? -0.5 : -1) * std::numbers::log2e * precision[i][j]);
      }
      for (int mirror = 0; mirror < clique::kMirrors; ++mirror) {
        set_pixel_precision(precisions[kind], orbit * clique::kMirrors + mirror,
                            lowest_precision(matrix, mirror));
      }
    }
  }
}

}  // namespace heatbath
