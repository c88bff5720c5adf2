#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "heatbath/array.hpp"
#include "heatbath/lattice.hpp"

namespace heatbath {

inline constexpr int kMaxLabels = 256;

/// V(a, b), the cost of two labels side by side. An array is a symmetric table of it.
struct PottsCost {};  ///< 1 where they differ
struct LinearCost {
  double cap;  ///< min(|a - b|, cap)
};
struct QuadraticCost {
  double cap;  ///< min((a - b)^2, cap)
};
using Pairwise = std::variant<PottsCost, LinearCost, QuadraticCost, ArrayView>;

/// p(x) ~ exp(-sum of unary[site, x] - beta x sum of V(x, x') over bonds). Give either `shape` and
/// `states`, or `unary`.
struct PottsOptions : LatticeOptions {
  std::optional<int> states;  ///< 2 to kMaxLabels.

  /// The lattice's axes and then the label. Infinity forbids a label.
  std::optional<ArrayView> unary;

  Pairwise pairwise;

  /// The nearest (2, 4 or 6 by the number of axes) by default, or 8 or 26 with the diagonal ones.
  std::optional<int> neighbours;

  bool keep_marginals = false;

  /// If set, they get the `state` and the `marginals` in place of the result.
  ArraySink<std::uint8_t> state_sink;
  ArraySink<float> marginals_sink;
};

/// The lattice's shape, from either. Throws InputError if there is none, or two that differ.
std::vector<std::int64_t> shape_of(const PottsOptions& options);

/// The state and the marginals are those of the first beta, in row-major order.
struct PottsResult : LatticeResult {
  std::vector<std::int64_t> shape;
  int states = 0;

  /// With `keep_state`, the final labels of the first chain.
  std::vector<std::uint8_t> state;

  /// With `keep_marginals`, the probability of each label at each site.
  std::vector<float> marginals;

  /// The root mean square over sites of the Monte Carlo error of a site's marginals, all together.
  /// Empty if the run was too short to tell.
  std::optional<double> marginal_error;

  /// The same for a single exact draw. The square of the ratio is an effective sample size.
  double marginal_spread = 0;

  /// Whether that sample size is known and at least 20, and the chains agree on `label_mix`.
  bool marginals_converged = false;
};

/// Samples a lattice of labels. Throws InputError for a bad model or a job too large for memory.
PottsResult potts(const PottsOptions& options);

struct Labelling {
  std::vector<std::int64_t> shape;
  int states = 0;
  std::vector<std::uint8_t> labels;  ///< In row-major order.
  double cost = 0;                   ///< The sum of the unary costs + beta x the pair costs.
  Corner corner;                     ///< With `keep_corner`.
  double updates_per_ns = 0;
  std::optional<std::string> doubt;  ///< Set if the run was stopped, or had next to no time.
  RunReport run;
};

/// Seeks the labelling of least cost at the first beta, by simulated annealing. The chains are
/// separate tries, and the sweeps the length of their schedule. Throws as potts() does.
Labelling best_labelling(const PottsOptions& options);

/// Throws InputError if best_labelling() would refuse this shape, effort or number of processes, or
/// lack the memory. It reads no unary costs and takes no time, so call it before other long work.
void check_best_labelling(const PottsOptions& options);

}  // namespace heatbath
