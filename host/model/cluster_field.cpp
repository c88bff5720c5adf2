#include "host/model/cluster_field.hpp"

#include <cmath>

#include "heatbath/error.hpp"
#include "host/model/fraction.hpp"

namespace heatbath {
namespace {

std::vector<DrawClusters::Bath> cluster_baths(const Ensemble& ensemble, const EnergyScale& scale) {
  std::vector<DrawClusters::Bath> baths;
  for (const double beta : ensemble.betas) {
    baths.push_back({.join = fraction_of(-std::expm1(-beta * scale.a_bond_unit)),
                     .pin = fraction_of(-std::expm1(-beta * scale.a_label_one))});
  }
  return baths;
}

}  // namespace

double ClusterField::bytes(const Ensemble& ensemble) {
  const auto nodes = static_cast<double>(DrawClusters::nodes(ensemble.fold.group_words()));
  if (nodes >= 0x1p32) throw InputError("Swendsen-Wang takes lattices of fewer than 2^32 sites");
  return sizeof(std::uint32_t) * nodes * ensemble.groups();
}

ClusterField::ClusterField(Backend& backend, const Ensemble& ensemble, const EnergyScale& scale)
    : LatticeField(backend, ensemble),
      scale_(scale),
      baths_(backend, cluster_baths(ensemble, scale)),
      parents_(backend, DrawClusters::nodes(ensemble.fold.group_words()) * ensemble.groups()) {}

void ClusterField::scatter(std::uint64_t seed) {
  launch(DrawClusters::Step::reset, Stream::lattice_start, {seed, 0});
  launch(DrawClusters::Step::relabel, Stream::lattice_start, {seed, 0});
}

void ClusterField::sweep(const Clock& clock) {
  launch(DrawClusters::Step::reset, Stream::cluster_bonds, clock);
  launch(DrawClusters::Step::join, Stream::cluster_bonds, clock);
  launch(DrawClusters::Step::relabel, Stream::cluster_labels, clock);
}

void ClusterField::count(const LatticeCounts& counts) {
  backend().launch(
      CountPotts{whole(), scale_.labels, {PairCost::Form::potts, 1, nullptr, 0}, 1, counts}, {});
}

void ClusterField::launch(DrawClusters::Step step, Stream stream, const Clock& clock) {
  const auto on = [&](const OnStrips& strips) {
    backend().launch(
        DrawClusters{strips, step, scale_.labels, baths_.data(), stream, clock, parents_.data()},
        {});
  };
  // Across a seam two strips share a word, and may not write it at once.
  if (step != DrawClusters::Step::relabel || colours().size() <= 2) return on(whole());
  for (const OnStrips& strips : colours()) on(strips);
}

}  // namespace heatbath
