#pragma once

#include <cstdint>

#include "host/model/lattice_field.hpp"

namespace heatbath {

/// A Potts ferromagnet under Swendsen-Wang updates, at one byte a site. Its energy is linear in its
/// unlike bonds and, for two labels, in the sites with the label 1; `scale` says how.
class ClusterField final : public LatticeField {
 public:
  static constexpr double kCoreSecondsAnUpdate = 1e-8;

  /// The memory beside the ensemble's own. Throws InputError if there are too many sites to number.
  static double bytes(const Ensemble& ensemble);

  /// The ensemble has kLabelsAWord slots.
  ClusterField(Backend& backend, const Ensemble& ensemble, const EnergyScale& scale);

  /// Draws every label at random.
  void scatter(std::uint64_t seed);

  void sweep(const Clock& clock) override;
  void count(const LatticeCounts& counts) override;
  [[nodiscard]] EnergyScale scale() const override { return scale_; }

 private:
  void draw(const DrawClusters::Bath* baths, Stream label_stream, const Clock& clock);

  EnergyScale scale_;
  Buffer<DrawClusters::Bath> baths_;
  Buffer<std::uint32_t> parents_;
};

}  // namespace heatbath
