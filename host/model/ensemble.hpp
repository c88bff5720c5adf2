#pragma once

#include <vector>

#include "heatbath/process_group.hpp"
#include "host/model/lattice_share.hpp"
#include "kernels/portable.hpp"

namespace heatbath {

/// How many lattices there are to be, and how and where they will be kept.
class Ensemble {
 public:
  /// The ways to share it that a job's updates allow.
  struct Cuts {
    bool into_slabs;
    bool between_groups;
  };

  /// `slots` is the sites to a word. Throws InputError if the kernels cannot number so many.
  Ensemble(LatticeShape lattice, int sites_a_word, std::vector<double> rising_betas,
           int chains_a_beta);

  /// Call it once the fold is settled. Throws InputError if some process would have no work.
  void share_among(ProcessGroup& processes, Cuts allowed);

  [[nodiscard]] ProcessGroup& processes() const { return *processes_; }
  [[nodiscard]] LatticeShare share_of(int rank) const;
  [[nodiscard]] LatticeShare share() const { return share_of(processes_->place().rank); }

  [[nodiscard]] int groups_a_beta() const { return ceil_div(chains, fold.width); }
  [[nodiscard]] int groups() const { return groups_a_beta() * static_cast<int>(betas.size()); }
  [[nodiscard]] IndexRange groups_at(int beta) const {
    return IndexRange::part_of(groups(), beta, static_cast<int>(betas.size()));
  }

  /// With those that only fill a group.
  [[nodiscard]] int lattices_a_beta() const { return groups_a_beta() * fold.width; }
  [[nodiscard]] int lattices() const { return groups() * fold.width; }

  /// In one process: the memory of the lattices and their tables, and that of one row of every
  /// block.
  [[nodiscard]] double bytes() const;
  [[nodiscard]] double row_bytes() const { return 4.0 * kMaxLanes * fold.blocks(shape) / slabs_; }

  LatticeShape shape;
  int slots;
  std::vector<double> betas;
  int chains;
  LatticeFold fold;

 private:
  ProcessGroup* processes_;
  int slabs_ = 1;  ///< One for each process, or 1 where they share out the groups.
};

}  // namespace heatbath
