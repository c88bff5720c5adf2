#include "host/fit/family.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "heatbath/error.hpp"

namespace heatbath {
namespace {

/// Over the samples, the product of the spins of one or two variables.
double spin_sum(const RowsView& rows, std::span<const int> scope) {
  const std::span<const int> first = rows.columns[scope.front()];
  const std::span<const int> second = rows.columns[scope.back()];
  const int is_pair = scope.size() == 2 ? 1 : 0;
  int sum = 0;
  for (std::size_t row = 0; row < first.size(); ++row) {
    const int other = is_pair != 0 ? second[row] : 1;
    sum += first[row] == other ? rows.counts[row] : -rows.counts[row];
  }
  return sum;
}

}  // namespace

std::span<const double> spin_products(std::size_t spins) {
  static constexpr std::array kOfOne{-1.0, 1.0};
  static constexpr std::array kOfTwo{1.0, -1.0, -1.0, 1.0};
  if (spins == 1) return kOfOne;
  return kOfTwo;
}

Family::Family(const FactorGraph& structure, Domain unstated)
    : cardinalities_(structure.cardinalities()),
      scopes_(structure.scopes()),
      firsts_(structure.tables().starts) {
  const auto& energy = structure.quadratic();
  if (!energy) return;
  if (scopes_.size() > 0)
    throw InputError("the structure must have tables or a quadratic energy, not both");
  domain_ = energy->domain.value_or(unstated);
  for (int v = 0; v < structure.variables(); ++v) scopes_.add(std::array{v});
  for (const QuadraticEnergy::Edge& edge : energy->edges) scopes_.add(std::array{edge.u, edge.v});
  firsts_.resize(scopes_.size() + 1);
  std::iota(firsts_.begin(), firsts_.end(), 0);
}

std::vector<int> Family::places(const RowsView& rows, std::size_t scope) const {
  std::vector<int> places(rows.counts.size());
  for (const int v : scopes_[scope]) {
    std::ranges::transform(
        places, rows.columns[v], places.begin(),
        [states = cardinalities_[v]](int place, int state) { return place * states + state; });
  }
  return places;
}

std::vector<double> Family::sums(const RowsView& rows) const {
  std::vector<double> sums(size());
  for (std::size_t i = 0; i < scopes_.size(); ++i) {
    if (is_quadratic()) {
      sums[i] = spin_sum(rows, scopes_[i]);
    } else {
      for (std::size_t row = 0; const int place : places(rows, i))
        sums[first(i) + place] += rows.counts[row++];
    }
  }
  return sums;
}

std::vector<double> Family::log_weights(const RowsView& rows,
                                        std::span<const double> weights) const {
  const Lists<double> logs = log_tables(weights);
  std::vector<double> sums(rows.counts.size());
  for (std::size_t i = 0; i < scopes_.size(); ++i) {
    for (std::size_t row = 0; const int place : places(rows, i)) sums[row++] += logs[i][place];
  }
  return sums;
}

Lists<double> Family::log_tables(std::span<const double> weights) const {
  if (!is_quadratic()) return {{weights.begin(), weights.end()}, firsts_};
  Lists<double> logs;
  for (std::size_t i = 0; i < size(); ++i) {
    for (const double product : spin_products(scopes_[i].size()))
      logs.values.push_back(product * weights[i]);
    logs.starts.push_back(logs.values.size());
  }
  return logs;
}

FactorGraph Family::model(std::span<const double> weights) const {
  if (is_quadratic()) return FactorGraph(energy(weights));
  FactorGraph model(cardinalities_);
  std::vector<double> table;
  for (std::size_t i = 0; i < scopes_.size(); ++i) {
    table.assign(weights.data() + first(i), weights.data() + first(i + 1));
    const double top = std::ranges::max(table);
    for (double& entry : table) entry = std::exp(entry - top);
    model.add_factor(scopes_[i], table);
  }
  return model;
}

QuadraticEnergy Family::energy(std::span<const double> weights) const {
  // A spin is 2 x - 1 for a binary x.
  const bool is_binary = domain_ == Domain::binary;
  QuadraticEnergy energy{.domain = domain_};
  for (std::size_t i = 0; i < size(); ++i) {
    const std::span<const int> scope = scopes_[i];
    if (scope.size() == 1) {
      energy.linear.push_back((is_binary ? -2 : -1) * weights[i]);
      continue;
    }
    energy.edges.push_back({scope[0], scope[1], (is_binary ? -4 : -1) * weights[i]});
    for (const int v : scope) energy.linear[v] += is_binary ? 2 * weights[i] : 0;
  }
  return energy;
}

Problem::Problem(Family of, const RowsView& rows, double strength)
    : family(std::move(of)),
      samples(std::reduce(rows.counts.begin(), rows.counts.end())),
      penalty(strength),
      sums(family.sums(rows)) {
  for (const double sum : sums) {
    centres.push_back(sum == 0 && !family.is_quadratic() ? -std::log1p(samples) : 0);
    spreads.push_back(std::sqrt(1 + samples * family.variance(sum / samples)));
  }
}

double Problem::penalise(double objective, std::span<const double> weights,
                         std::span<double> gradient) const {
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const double offset = weights[i] - centres[i];
    objective -= penalty * offset * offset / 2;
    gradient[i] -= penalty * offset;
  }
  return objective;
}

}  // namespace heatbath
