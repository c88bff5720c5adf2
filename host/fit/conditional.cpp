#include "host/fit/conditional.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <iterator>
#include <numeric>
#include <type_traits>
#include <utility>

namespace heatbath {
namespace {

/// Rows are worked in blocks that stay in the cache.
constexpr std::size_t kBlockRows = 256;

/// A product of so many potentials is in a double's range, while each is within e^±80.
constexpr std::size_t kTermsAProduct = 8;

/// A term's table should cost less to make than the rows take to look at it.
constexpr std::size_t kRowsAnEntry = 32;
constexpr std::size_t kMostEdgesATerm = 8;

/// Without the variable itself, sorted.
std::vector<int> neighbours_of(const Family& family, int variable,
                               std::span<const std::size_t> scopes) {
  std::vector<int> neighbours;
  for (const std::size_t scope : scopes)
    std::ranges::remove_copy(family.scopes()[scope], std::back_inserter(neighbours), variable);
  std::ranges::sort(neighbours);
  neighbours.erase(std::ranges::unique(neighbours).begin(), neighbours.end());
  return neighbours;
}

/// Σ count log(value). The values that count once are multiplied, to take fewer logarithms.
class LogSum {
 public:
  void add(double value, int count) {
    const double product = product_ * value;
    if (count == 1 && product > 1e-200 && product < 1e200) {
      product_ = product;
    } else {
      sum_ += count * std::log(value) + (count == 1 ? std::log(std::exchange(product_, 1)) : 0);
    }
  }

  [[nodiscard]] double total() const { return sum_ + std::log(product_); }

 private:
  double sum_ = 0;
  double product_ = 1;
};

/// Scales the chances of each row to sum to 1, or to its count, and records the sums that they had.
template <class States>
void normalise(std::span<double> chances, States states, std::span<const int> counts,
               bool to_counts, LogSum& normalisers) {
  for (std::size_t row = 0; row < counts.size(); ++row) {
    const std::span<double> own = chances.subspan(row * states, states);
    const double total = std::reduce(own.begin(), own.end());
    const double factor = (to_counts ? counts[row] : 1) / total;
    for (double& chance : own) chance *= factor;
    normalisers.add(total, counts[row]);
  }
}

}  // namespace

Conditional::Conditional(const Family& family, int variable, std::span<const std::size_t> scopes,
                         const RowsView& rows)
    : states_(family.cardinalities()[variable]) {
  const std::vector<int> neighbours = neighbours_of(family, variable, scopes);
  RowsView around = rows.of(neighbours);
  // So all of these copies together are no larger than the samples.
  distinct_ = distinct_rows(around, rows.counts.size() / (neighbours.size() + 1));
  if (distinct_) around = distinct_->view();
  counts_ = around.counts;

  const std::size_t edges = std::bit_width(counts_.size() / kRowsAnEntry);
  terms_ =
      Term::all_of(family, variable, scopes, std::clamp<std::size_t>(edges, 1, kMostEdgesATerm));
  for (const Term& term : terms_) {
    for (const Term::Neighbour& neighbour : term.neighbours()) {
      const auto found = std::ranges::lower_bound(neighbours, neighbour.variable);
      columns_.push_back(around.columns[found - neighbours.begin()]);
    }
  }
}

void Conditional::find_places(std::size_t first, std::size_t rows, std::span<int> places) const {
  std::ranges::fill(places, 0);
  auto column = columns_.begin();
  for (std::size_t t = 0; t < terms_.size(); ++t) {
    int* place = &places[t * rows];
    for (const Term::Neighbour neighbour : terms_[t].neighbours()) {
      const int* states = &(*column++)[first];
      const auto shift = std::countr_zero<unsigned>(neighbour.stride);
      // The least x86 processor cannot multiply vectors of ints.
      if (neighbour.stride == 1 << shift) {
        for (std::size_t row = 0; row < rows; ++row) place[row] += states[row] << shift;
      } else {
        for (std::size_t row = 0; row < rows; ++row) place[row] += states[row] * neighbour.stride;
      }
    }
  }
}

template <class States>
void Conditional::add_rows(States states, const Tables& potentials, Tables& expected) {
  const std::size_t block = std::min(kBlockRows, counts_.size());
  std::vector<int> places(terms_.size() * block);
  std::vector<double> chances(block * states);
  LogSum normalisers;
  for (std::size_t first = 0; first < counts_.size(); first += block) {
    const std::size_t rows = std::min(block, counts_.size() - first);
    const auto with_entries = [&](std::size_t term, auto& tables, const auto& visit) {
      auto* table = tables[term].data();
      for (std::size_t row = 0; row < rows; ++row) {
        for (int state = 0; state < states; ++state)
          visit(table[places[term * rows + row] + state], chances[row * states + state]);
      }
    };
    const std::span<const int> counts = counts_.subspan(first, rows);
    find_places(first, rows, places);
    std::ranges::fill(chances, 1);
    for (std::size_t t = 0; t < terms_.size(); ++t) {
      if (t > 0 && t % kTermsAProduct == 0)
        normalise(chances, states, counts, /*to_counts=*/false, normalisers);
      with_entries(t, potentials, [](double potential, double& chance) { chance *= potential; });
    }
    normalise(chances, states, counts, /*to_counts=*/true, normalisers);
    for (std::size_t t = 0; t < terms_.size(); ++t)
      with_entries(t, expected, [](double& count, double chance) { count += chance; });
  }
  log_normalisers_ = normalisers.total();
}

void Conditional::evaluate(std::span<const double> weights) {
  Tables potentials;
  Tables expected;
  for (const Term& term : terms_)
    expected.emplace_back(potentials.emplace_back(term.potentials(weights)).size());
  if (states_ == 2) {
    add_rows(std::integral_constant<int, 2>(), potentials, expected);
  } else {
    add_rows(states_, potentials, expected);
  }
  for (std::size_t t = 0; t < terms_.size(); ++t) terms_[t].expect(expected[t]);
}

void Conditional::subtract_expected(std::span<double> gradient) const {
  for (const Term& term : terms_) term.subtract_expected(gradient);
}

}  // namespace heatbath
