#include "host/model/cluster_field.hpp"

#include <cmath>

#include "heatbath/error.hpp"
#include "host/model/fraction.hpp"

namespace heatbath {
namespace {

std::vector<DrawClusters::Bath> cluster_baths(const Ensemble& ensemble, const EnergyScale& scale) {
  std::vector<DrawClusters::Bath> baths;
  baths.reserve(ensemble.betas.size());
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
  return sizeof(std::uint32_t) * nodes * static_cast<double>(ensemble.share().groups.size());
}

ClusterField::ClusterField(Backend& backend, const Ensemble& ensemble, const EnergyScale& scale)
    : LatticeField(backend, ensemble),
      scale_(scale),
      baths_(backend, cluster_baths(ensemble, scale)),
      parents_(backend,
               DrawClusters::nodes(ensemble.fold.group_words()) * whole().lattices.groups) {}

void ClusterField::scatter(std::uint64_t seed) {
  const Buffer<DrawClusters::Bath> no_bonds(backend(), ensemble().betas.size());
  draw(no_bonds.data(), Stream::lattice_start, {seed, 0});
  backend().wait();
}

void ClusterField::sweep(const Clock& clock) { draw(baths_.data(), Stream::cluster_labels, clock); }

void ClusterField::count(const LatticeCounts& counts) {
  backend().launch(
      CountPotts{{whole()}, scale_.labels, {PairCost::Form::potts, 1, nullptr, 0}, 1, counts}, {});
}

void ClusterField::draw(const DrawClusters::Bath* baths, Stream label_stream, const Clock& clock) {
  const auto launch = [&](const OnStrips& strips, DrawClusters::Step step, Stream stream) {
    backend().launch(
        DrawClusters{{strips}, step, scale_.labels, baths, stream, clock, parents_.data()}, {});
  };
  launch(whole(), DrawClusters::Step::plant, Stream::cluster_bonds);
  launch(whole(), DrawClusters::Step::join, Stream::cluster_bonds);
  // Across a seam two strips share a word, and may not write it at once.
  if (colours() <= 2) return launch(whole(), DrawClusters::Step::relabel, label_stream);
  for_each_colour(
      [&](const OnStrips& strips) { launch(strips, DrawClusters::Step::relabel, label_stream); });
}

}  // namespace heatbath
