#pragma once

#include <memory>

#include "host/infer/sweep_design.hpp"
#include "kernels/backend.hpp"

namespace heatbath {

class ReplicaShare;

/// A problem on a back end, and the launches that sweep its replicas.
class GraphRule {
 public:
  /// A state's log weight is top - unit x its energy as the kernels have it.
  struct Scale {
    double top;
    double unit;
  };

  virtual ~GraphRule() = default;

  /// Takes the log weights of the design's problem, or others laid out like them.
  virtual Scale set_weights(const Lists<double>& logs) = 0;

  /// The heat and the penalty are for the kernels' energy.
  virtual void sweep(const Replicas& replicas, const Heat& heat, float penalty) = 0;

  /// The parts of the energies that the last sweep left.
  virtual PartialSums weigh(const Replicas& replicas) = 0;

  /// Those parts, if the states alone do not give them.
  virtual void describe(const Archive& /*archive*/, const Replicas& /*replicas*/,
                        const ReplicaShare& /*share*/) {}
};

std::unique_ptr<GraphRule> make_quadratic_rule(Backend& backend, const SweepDesign& design);
std::unique_ptr<GraphRule> make_table_rule(Backend& backend, const SweepDesign& design);

}  // namespace heatbath
