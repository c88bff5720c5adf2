#include "host/fit/term.hpp"

#include <algorithm>
#include <cmath>

namespace heatbath {

std::vector<Term> Term::all_of(const Family& family, int variable,
                               std::span<const std::size_t> scopes, std::size_t edges_a_term) {
  std::vector<Term> terms;
  while (!scopes.empty()) {
    const std::size_t taken = family.is_quadratic() ? std::min(edges_a_term, scopes.size()) : 1;
    terms.push_back(family.is_quadratic() ? of_spins(family, variable, scopes.first(taken))
                                          : of_table(family, variable, scopes[0]));
    scopes = scopes.subspan(taken);
  }
  return terms;
}

Term Term::of_table(const Family& family, int variable, std::size_t scope) {
  Term term;
  term.entries_ = family.first(scope + 1) - family.first(scope);
  const int states = family.cardinalities()[variable];
  auto stride = static_cast<int>(term.entries_);
  int own_stride = 0;
  for (const int v : family.scopes()[scope]) {
    stride /= family.cardinalities()[v];
    if (v == variable) {
      own_stride = stride;
    } else {
      term.neighbours_.push_back({v, own_stride == 0 ? stride : stride * states});
    }
  }
  for (std::size_t first = family.first(scope); first < family.first(scope + 1);
       first += states * own_stride) {
    for (int after = 0; after < own_stride; ++after) {
      for (int state = 0; state < states; ++state)
        term.features_.push_back(first + state * own_stride + after);
    }
  }
  return term;
}

Term Term::of_spins(const Family& family, int variable, std::span<const std::size_t> scopes) {
  Term term;
  term.entries_ = 2;
  term.features_.assign(scopes.begin(), scopes.end());
  for (const std::size_t scope : scopes) {
    std::size_t& partner = term.partners_.emplace_back();
    for (const int v : family.scopes()[scope]) {
      if (v == variable) continue;
      partner = term.entries_;
      term.neighbours_.push_back({v, static_cast<int>(partner)});
      term.entries_ *= 2;
    }
  }
  return term;
}

template <class Visit>
void Term::for_each_value(const Visit& visit) const {
  for (std::size_t entry = 0; entry < entries_; ++entry) {
    if (partners_.empty()) visit(entry, entry, 1);
    for (std::size_t i = 0; i < partners_.size(); ++i)
      visit(entry, i, (entry % 2 == 1) == ((entry & partners_[i]) == partners_[i]) ? 1 : -1);
  }
}

std::vector<double> Term::potentials(std::span<const double> weights) const {
  std::vector<double> table(entries_);
  for_each_value([&](std::size_t entry, std::size_t i, double value) {
    table[entry] += value * weights[features_[i]];
  });
  for (double& entry : table) entry = std::exp(entry);
  return table;
}

void Term::expect(std::span<const double> counts) {
  expected_.assign(features_.size(), 0);
  for_each_value([&](std::size_t entry, std::size_t i, double value) {
    expected_[i] += value * counts[entry];
  });
}

void Term::subtract_expected(std::span<double> gradient) const {
  for (std::size_t i = 0; i < features_.size(); ++i) gradient[features_[i]] -= expected_[i];
}

}  // namespace heatbath
