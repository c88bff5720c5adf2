#pragma once

#include <cstdint>
#include <optional>

#include "heatbath/lattice.hpp"
#include "host/model/label_model.hpp"
#include "host/model/lattice_field.hpp"

namespace heatbath {

/// Lattices of labels under the heat bath, at one byte a site.
class LabelField final : public LatticeField {
 public:
  enum class Use { sampling, annealing };

  /// So cold that only the cheapest labels are drawn.
  static constexpr float kFrozen = 1e20F;

  /// The memory beside the ensemble's own.
  static double bytes(const Ensemble& ensemble, const LabelModel& model);

  /// About how long an update takes one core.
  static double core_seconds(const LabelModel& model, double greatest_beta, Use use);

  /// The ensemble has kLabelsAWord slots. An ordered start gives each site its cheapest label, and
  /// a random one draws it by its unary costs alone.
  LabelField(Backend& backend, const Ensemble& ensemble, const LabelModel& model, Use use,
             Start start, std::uint64_t seed);

  void sweep(const Clock& clock) override;

  /// For annealing: a sweep with every cost multiplied by `coldness`.
  void sweep(const Clock& clock, float coldness);

  void count(const LatticeCounts& counts) override;
  [[nodiscard]] EnergyScale scale() const override { return scale_; }

 private:
  [[nodiscard]] LabelJob job_on(const OnStrips& strips, const Clock& clock) const;
  void start_from_unary(float coldness, std::uint64_t seed);

  bool has_weights_;         ///< Whether the rule is DrawPotts.
  Buffer<LabelBath> baths_;  ///< For beta = 0, and then for each of the ensemble's.
  Buffer<float> table_;
  std::optional<Buffer<float>> unary_;
  PairCost pair_;
  EnergyScale scale_;
};

/// For the counts of CountPotts.
EnergyScale energy_scale(const LabelModel& model);

}  // namespace heatbath
