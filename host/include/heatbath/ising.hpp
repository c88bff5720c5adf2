#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "heatbath/estimate.hpp"
#include "heatbath/run.hpp"

namespace heatbath {

enum class Boundary { periodic, open };
enum class Couplings { ferromagnet, glass };
enum class Start { ordered, random };

/// p(s) ~ exp(beta (sum of J s s' over bonds + field x sum of s)), with s = +1 or -1.
struct IsingOptions {
  std::vector<std::int64_t> shape;  ///< 1 to 3 axes.
  std::vector<double> betas;        ///< Each has chains of its own.
  double field = 0;

  /// A periodic axis of length 2 has a double bond, and one of length 1 has none.
  Boundary boundary = Boundary::periodic;

  /// J = 1, or J = +1 or -1 at random, drawn from the seed and shared by all chains.
  Couplings couplings = Couplings::ferromagnet;

  std::optional<Start> start;  ///< By default ordered for a ferromagnet, and random for a glass.
  int measure_every = 1;       ///< Sweeps from one measurement to the next.
  bool keep_state = false;
  Effort effort;
  RunOptions run;
};

/// With e and m the energy (field included) and magnetization per site, and N the sites.
struct IsingEstimates {
  double beta;
  Estimate energy;             ///< <e>
  Estimate abs_magnetization;  ///< <|m|>
  Estimate specific_heat;      ///< beta^2 N var(e)
  Estimate susceptibility;     ///< beta N var(|m|)
  Estimate binder;             ///< 1 - <m^4> / (3 <m^2>^2)
  bool converged;              ///< Whether the chains support the first two.
};

struct IsingResult {
  std::vector<IsingEstimates> estimates;  ///< One for each beta.

  /// With `keep_state`, the final spins of the first beta's first chain, in row-major order.
  std::vector<std::int8_t> state;

  double updates_per_ns = 0;  ///< Over the warm-up and the sweeps, measurements included.
  RunReport run;
};

/// Samples an Ising lattice. Throws InputError for a bad option or a job too large for memory.
IsingResult ising(const IsingOptions& options);

}  // namespace heatbath
