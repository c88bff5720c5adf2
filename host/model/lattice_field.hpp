#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "heatbath/array.hpp"
#include "host/model/ensemble.hpp"
#include "host/model/lattice_layout.hpp"
#include "host/model/lattice_words.hpp"
#include "kernels/backend.hpp"

namespace heatbath {

/// This process's share of an ensemble of lattices, on a back end. Every label starts as 0. All the
/// processes must make the same calls.
class LatticeField {
 public:
  LatticeField(Backend& backend, const Ensemble& ensemble);
  virtual ~LatticeField() = default;

  virtual void sweep(const Clock& clock) = 0;

  /// Adds the share's sites to the counts, of which its first lattice has the first.
  virtual void count(const LatticeCounts& counts) = 0;

  /// How the counts give the energy that beta multiplies.
  [[nodiscard]] virtual EnergyScale scale() const = 0;

  /// The labels of one lattice, in row-major order. Only the first process gets any.
  void give_labels(int beta, int chain, const ArraySink<std::uint8_t>& sink) const;
  [[nodiscard]] std::vector<std::uint8_t> labels(int beta, int chain) const;
  [[nodiscard]] Corner corner(int beta) const;

  /// The words as they lie, which depend on the fold and not on the back end or the processes.
  void describe(const Archive& archive) { words_.describe(archive, scale().labels); }

  [[nodiscard]] Backend& backend() const { return backend_; }
  [[nodiscard]] const Ensemble& ensemble() const { return ensemble_; }
  [[nodiscard]] const LatticeLayout& layout() const { return layout_; }

  /// A job on every site of the share.
  [[nodiscard]] const OnStrips& whole() const { return whole_; }

  [[nodiscard]] int colours() const { return static_cast<int>(layout_.colours().size()); }

  /// Has `redraw` launch a job on each colour in turn. A slab's edges go first, and travel to the
  /// other processes while its interior is redrawn.
  void for_each_colour(const std::function<void(const OnStrips&)>& redraw);

 private:
  Backend& backend_;
  Ensemble ensemble_;
  LatticeShare share_;
  LatticeLayout layout_;
  Buffer<Stencil> stencils_;
  Buffer<Link> links_;
  Buffer<Strip> strips_;
  Buffer<Strip> strips_in_order_;
  LatticeWords words_;
  OnStrips whole_;
};

}  // namespace heatbath
