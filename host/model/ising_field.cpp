#include "host/model/ising_field.hpp"

#include <cmath>

#include "host/model/fraction.hpp"
#include "host/model/on_host.hpp"

namespace heatbath {
namespace {

std::vector<IsingBath> heat_baths(const Ensemble& ensemble, double coupling, double field) {
  const int degree = ensemble.shape.degree();
  std::vector<IsingBath> baths;
  const auto add = [&](double beta) {
    IsingBath& bath = baths.emplace_back();
    bath.slope = static_cast<float>(2 * beta * coupling);
    bath.bias = static_cast<float>(-2 * beta * field);
    for (int pull = -degree; pull <= degree; ++pull) {
      const double log_odds = 2 * beta * (coupling * pull - field);
      bath.chances[degree + pull] = Chance::of(fraction_of(1 / (1 + std::exp(-log_odds))));
    }
  };
  add(0);
  for (const double beta : ensemble.betas) add(beta);
  return baths;
}

Job rule_for(const IsingJob& job) {
  if (job.bonds.weights != nullptr) return DrawWeightedIsing{job};
  if (job.lattices.degree == 2) return DrawIsing<2>{job};
  if (job.lattices.degree == 4) return DrawIsing<4>{job};
  return DrawIsing<6>{job};
}

}  // namespace

IsingField::IsingField(Backend& backend, const Ensemble& ensemble, const Bonds& bonds, double field)
    : LatticeField(backend, ensemble),
      strength_(bonds.strength()),
      field_(field),
      baths_(backend, heat_baths(ensemble, strength_, field)) {
  const auto laid_out = [&]<class T>(std::optional<Buffer<T>>& blocks) {
    blocks = filled_buffer<T>(backend, layout().blocks_size(bonds.rows()),
                              [&](std::span<T> values) { bonds.lay_out(layout(), values); });
    return blocks->data();
  };
  if (bonds.kind() == Bonds::Kind::signs) bonds_.signs = laid_out(signs_);
  if (bonds.kind() == Bonds::Kind::weights) bonds_.weights = laid_out(weights_);
}

void IsingField::scatter(std::uint64_t seed) {
  draw(baths_.data(), ensemble().groups(), Stream::lattice_start, {seed, 0});
}

void IsingField::sweep(const Clock& clock) {
  draw(baths_.data() + 1, ensemble().groups_a_beta(), Stream::lattice, clock);
}

void IsingField::count(const LatticeCounts& counts) {
  backend().launch(CountIsing{{whole()}, bonds_, counts}, {});
}

EnergyScale IsingField::scale() const {
  if (!weights_) return spin_scale(ensemble().shape, strength_, field_);
  EnergyScale scale = spin_scale(ensemble().shape, 0, field_);
  scale.a_bond_unit = strength_ * CountIsing::kWeightUnit;
  return scale;
}

void IsingField::draw(const IsingBath* baths, int groups_a_bath, Stream stream,
                      const Clock& clock) {
  for_each_colour([&](OnStrips strips) {
    strips.lattices.groups_a_beta = groups_a_bath;
    backend().launch(rule_for({{strips}, bonds_, field_ != 0, baths, stream, clock}), {});
  });
}

EnergyScale spin_scale(const LatticeShape& shape, double coupling, double field) {
  const auto sites = static_cast<double>(shape.sites());
  return {.sites = sites,
          .labels = 2,
          .constant = -coupling * static_cast<double>(shape.bonds()) - field * sites,
          .a_bond_unit = 2 * coupling,
          .a_label_one = 2 * field};
}

}  // namespace heatbath
