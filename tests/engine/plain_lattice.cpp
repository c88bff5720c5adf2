#include "tests/engine/plain_lattice.hpp"

#include <array>
#include <cmath>
#include <numeric>

#include "host/model/cluster_field.hpp"
#include "host/model/ising_field.hpp"
#include "host/model/label_field.hpp"

namespace heatbath::test {
namespace {

constexpr double kLinearCap = 2.5;
constexpr double kQuadraticCap = 5;

double pair_of(Variant::Kind kind, int a, int b) {
  const double apart = std::abs(a - b);
  if (kind == Variant::potts) return std::min(apart, 1.0);
  if (kind == Variant::linear) return std::min(apart, kLinearCap);
  if (kind == Variant::quadratic) return std::min(apart * apart, kQuadraticCap);
  if (kind == Variant::table) return 2 * std::sin(a * b + a + b + 1);
  return 2 * apart - 1;
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const Variant& variant) {
  for (const auto length : variant.lengths) out << length << "_";
  out << std::array{
      "ising", "glass", "weighted", "potts", "linear", "quadratic", "table"}[variant.kind];
  return out << variant.labels << (variant.open ? "_open" : "") << (variant.biased ? "_biased" : "")
             << (variant.diagonals ? "_diagonals" : "") << (variant.clusters ? "_clusters" : "");
}

PlainLattice::PlainLattice(const Variant& variant) : variant_(variant) {
  for (const std::int64_t length : variant.lengths) sites_ *= length;
  for (int i = 0; i < labels() * labels(); ++i) {
    table_.push_back(pair_of(variant.kind, i / labels(), i % labels()));
  }
  Dice dice(5);
  add_bonds(dice);
  if (is_ising() || !variant.biased) return;
  for (std::int64_t i = 0; i < sites_ * labels(); ++i) {
    const bool forbids = i % labels() != i / labels() % labels() && dice.below(6) == 0;
    unary_.push_back(forbids ? INFINITY : 1.5F * dice.uniform() - 9);
  }
}

void PlainLattice::add_bonds(Dice& dice) {
  const auto axes = static_cast<int>(variant_.lengths.size());
  const auto steps = static_cast<int>(std::pow(3, axes));
  couplings_.assign(sites_ * axes, NAN);
  for (std::int64_t site = 0; site < sites_; ++site) {
    for (int step = steps / 2 + 1; step < steps; ++step) {
      std::int64_t other = 0;
      int moves = 0;
      int moved_axis = 0;
      bool exists = true;
      std::int64_t stride = 1;
      for (int axis = axes - 1, digits = step; axis >= 0; --axis, digits /= 3) {
        const std::int64_t length = variant_.lengths[axis];
        const std::int64_t to = site / stride % length + digits % 3 - 1;
        exists &= (to >= 0 && to < length) || (!variant_.open && length > 1);
        other += (to + length) % length * stride;
        stride *= length;
        moves += std::abs(digits % 3 - 1);
        if (digits % 3 != 1) moved_axis = axis;
      }
      if (!exists || (moves > 1 && !variant_.diagonals)) continue;
      float weight = variant_.kind == Variant::weighted ? dice.normal() : 1;
      if (variant_.kind == Variant::glass) weight = std::copysign(1.25F, dice.normal());
      bonds_.push_back({site, other, weight});
      couplings_[site * axes + moved_axis] = weight;
    }
  }
}

double PlainLattice::energy(const Labels& state) const {
  double sum = 0;
  for (const Bond& bond : bonds_) sum += bond.weight * pair(state[bond.a], state[bond.b]);
  for (const int label : state) sum += strength_of_field() * (2 * label - 1);
  return sum;
}

double PlainLattice::site_cost(std::int64_t site, int label, double beta) const {
  if (unary_.empty()) return beta * strength_of_field() * (2 * label - 1);
  return unary_[site * labels() + label];
}

double PlainLattice::cost(const Labels& state, double beta) const {
  double sum = beta * energy(state);
  for (std::int64_t site = 0; site < sites_; ++site) sum += site_cost(site, state[site], 0);
  return sum;
}

std::vector<double> PlainLattice::joint(double beta) const {
  std::vector<double> weights(static_cast<std::size_t>(std::pow(labels(), sites_)));
  for (int number = 0; number < std::ssize(weights); ++number) {
    weights[number] = std::exp(-cost(state(number), beta));
  }
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight /= total;
  return weights;
}

Labels PlainLattice::state(std::int64_t number) const {
  Labels digits(sites_);
  for (std::uint8_t& digit : digits) {
    digit = number % labels();
    number /= labels();
  }
  return digits;
}

IsingOptions PlainLattice::ising_options(double beta) const {
  IsingOptions options;
  static_cast<LatticeOptions&>(options) = potts_options(beta);
  options.field = strength_of_field();
  if (variant_.kind == Variant::ferromagnet) return options;
  ArrayView array{std::span(couplings_), variant_.lengths};
  array.shape.push_back(std::ssize(variant_.lengths));
  options.couplings = array;
  return options;
}

PottsOptions PlainLattice::potts_options(double beta) const {
  PottsOptions options;
  options.shape = variant_.lengths;
  options.betas = {beta};
  options.boundary = variant_.open ? Boundary::open : Boundary::periodic;
  options.algorithm = variant_.clusters ? Algorithm::swendsen_wang : Algorithm::gibbs;
  options.run = seeded().run;
  options.states = labels();
  if (variant_.diagonals) options.neighbours = variant_.lengths.size() == 2 ? 8 : 26;
  if (variant_.kind == Variant::linear) options.pairwise = LinearCost{kLinearCap};
  if (variant_.kind == Variant::quadratic) options.pairwise = QuadraticCost{kQuadraticCap};
  if (variant_.kind == Variant::table) {
    options.pairwise = ArrayView{std::span(table_), {labels(), labels()}};
  }
  if (unary_.empty()) return options;
  options.unary = {std::span(unary_), variant_.lengths};
  options.unary->shape.push_back(labels());
  return options;
}

std::unique_ptr<LatticeField> PlainLattice::field(Backend& backend, double beta, int chains) const {
  const LabelModel model(potts_options(beta));
  const LatticeShape& shape = model.shape();
  const bool has_bits = is_ising() && !variant_.clusters;
  const Ensemble ensemble(shape, has_bits ? kSpinsAWord : kLabelsAWord, {beta}, chains);
  if (variant_.clusters) {
    return std::make_unique<ClusterField>(
        backend, ensemble,
        is_ising() ? spin_scale(shape, 1, strength_of_field()) : energy_scale(model));
  }
  if (is_ising()) {
    const Bonds bonds(shape, ising_options(beta).couplings, 1);
    return std::make_unique<IsingField>(backend, ensemble, bonds, strength_of_field());
  }
  return std::make_unique<LabelField>(backend, ensemble, model, LabelField::Use::sampling,
                                      Start::random, 1);
}

}  // namespace heatbath::test
