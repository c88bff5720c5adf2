#pragma once

// What ising() and potts() have in common.

#include <cstdint>
#include <optional>
#include <vector>

#include "heatbath/estimate.hpp"
#include "heatbath/run.hpp"

namespace heatbath {

enum class Boundary { periodic, open };
enum class Start { ordered, random };
enum class Algorithm { gibbs, swendsen_wang };

struct LatticeOptions {
  std::vector<std::int64_t> shape;  ///< 1 to 3 axes.
  std::vector<double> betas;        ///< Each has chains of its own.

  /// Periodic by default, or open with unary costs. A periodic axis of length 2 has a double bond,
  /// and one of length 1 has none.
  std::optional<Boundary> boundary;

  /// Swendsen-Wang is for ferromagnets with equal bonds.
  Algorithm algorithm = Algorithm::gibbs;

  /// Lets each chain's lattices trade betas at every measurement (parallel tempering).
  bool tempering = false;

  /// By default ordered for a plain ferromagnet, whose domains would outlast the run, else random.
  std::optional<Start> start;

  int measure_every = 1;  ///< Sweeps from one measurement to the next.
  bool keep_state = false;
  bool keep_corner = false;
  Effort effort;
  RunOptions run;
};

/// The means of successive stretches of one chain's measurements.
struct Trace {
  std::vector<double> energy;
  std::vector<double> abs_magnetization;
};

/// With N the sites, e the energy per site that beta multiplies, and m the order parameter: the
/// magnetization of spins, and for Q labels (Q x the commonest one's share - 1) / (Q - 1).
struct LatticeEstimates {
  double beta;
  Estimate energy;             ///< <e>
  Estimate abs_magnetization;  ///< <|m|>
  Estimate specific_heat;      ///< beta^2 N var(e)
  Estimate susceptibility;     ///< beta N var(|m|)
  Estimate binder;             ///< 1 - <m^4> / (3 <m^2>^2)
  bool converged;              ///< Whether the chains support the first two.

  /// The mean of a weight from 0 to 1 that differs for each label. Chains that are stuck with
  /// different labels in the lead agree on all of the above, but not on this.
  Estimate label_mix;

  std::vector<Trace> traces;  ///< Of the first few chains.
  std::int64_t trace_step;    ///< The sweeps in each stretch.
};

/// The labels of up to 512 x 512 sites, along the last two axes longer than 1, to look at.
struct Corner {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> labels;
};

struct LatticeResult {
  std::vector<LatticeEstimates> estimates;  ///< One for each beta.

  /// With `tempering`, the share of swaps accepted between neighbouring betas, from the least up.
  std::vector<double> swap_rates;

  /// With `keep_corner`, of the first beta's first chain at the end. A spin of +1 has the label 1.
  Corner corner;

  double updates_per_ns = 0;  ///< Over the warm-up and the sweeps, measurements included.
  RunReport run;
};

}  // namespace heatbath
