#pragma once

// What a checkpoint must share with a run on a lattice to be of that run.

#include "host/checkpoint/checkpoint.hpp"
#include "host/model/ising_bonds.hpp"
#include "host/model/label_model.hpp"
#include "host/model/lattice_field.hpp"

namespace heatbath {

/// All of the options but the effort.
void require_lattice(Checkpoint& checkpoint, const LatticeShape& shape,
                     const LatticeOptions& options);
void require_spins(Checkpoint& checkpoint, const LatticeShape& shape, const Bonds& bonds,
                   double field);
void require_labels(Checkpoint& checkpoint, const LabelModel& model);

/// The fold fixes where a site is saved and which random numbers it draws. So a run keeps the one
/// that it began with, whichever a later version would choose.
void settle_fold(Checkpoint& checkpoint, Ensemble& ensemble);

}  // namespace heatbath
