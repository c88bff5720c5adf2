#pragma once

// An ensemble of Metropolis-Hastings chains on any density.

#include <array>
#include <cstdint>

#include "kernels/jobs/streams.hpp"
#include "kernels/portable.hpp"

namespace heatbath {

/// The state of some chains, in blocks of a few rows. A row has one value for each chain of a
/// block.
struct ChainRows {
  static constexpr int kBlockChains = 64;

  double* values;
  int variables;
  int rows;

  /// With those that only fill a block.
  [[nodiscard]] HB_SHARED_INLINE static std::int64_t padded(int chains) {
    return ceil_div(chains, kBlockChains) * std::int64_t{kBlockChains};
  }

  /// The first rows are the variables. A model's own rows, if any, follow these.
  [[nodiscard]] HB_SHARED_INLINE int log_density_row() const { return variables; }
  [[nodiscard]] HB_SHARED_INLINE int first_spare_row() const { return variables + 1; }

  [[nodiscard]] HB_SHARED_INLINE std::int64_t index(int chain, int row) const {
    return (std::int64_t{chain / kBlockChains} * rows + row) * kBlockChains + chain % kBlockChains;
  }
};

enum class Move { uniform, normal, log_normal, chi_square, own };

/// The draws after the steps stride, 2 stride, and so on, counted from 1. When the slots are full,
/// the stride doubles and new draws replace the odd ones. The draw after step t is in slot t %
/// slots, and with an odd number of slots no two draws that are still wanted meet.
struct Thinning {
  int slots;
  std::int64_t stride;  ///< A power of two.

  /// Call it for each step in turn.
  HB_SHARED_INLINE bool keeps(std::int64_t step) {
    if (step > stride * slots + stride - 1) stride *= 2;
    return (step & (stride - 1)) == 0;
  }
};

struct StepCounts {
  std::uint64_t accepted;
  std::uint64_t defined;  ///< Proposals whose log density was finite.
};

/// Takes some steps, or with none finds the log density of each chain's point.
struct StepChains {
  static constexpr int kTileChains = 128;

  ChainRows state;
  int chains;

  Move move;
  bool by_coordinate;  ///< A step redraws each variable in turn, and not all at once.

  /// A lower triangular matrix, row by row in full. The first three moves step by this times their
  /// noise, or by its diagonal if it is not `is_correlated`.
  const double* factor;
  bool is_correlated;

  /// Null, or each chain's own multipliers of the step, which grow by `growth` at each move made
  /// and shrink by `shrinkage` at each refused. There is one for each variable, or one for all at
  /// once.
  ChainRows sizes;
  double growth;
  double shrinkage;
  double coldness;  ///< The power of the density.

  std::uint64_t seed;
  Stream stream;
  int first_step;  ///< Even, since each two steps share their blocks of random numbers.
  int steps;

  double* draws;  ///< Null, or [slot][variable][chain], with whole blocks of chains.
  Thinning thinning;
  int steps_kept;  ///< Those that `draws` has seen before this job.
  StepCounts* counts;

  /// Those that are left to other processes.
  int tiles_before;
  int tiles_after;

  [[nodiscard]] HB_SHARED_INLINE int tiles() const {
    return ceil_div(chains, kTileChains) - tiles_before - tiles_after;
  }
};

/// The rule for one type of model, as compiled for each back end. Those not compiled are null.
struct ChainRules {
  using OnCpu = void (*)(const StepChains& job, const void* model, int tile);
  using OnGpu = void (*)(const StepChains& job, const void* model, void* stream);

  OnCpu scalar;
  OnCpu avx2;
  OnCpu avx512;
  OnCpu neon;
  OnGpu gpu;
};

/// Any program may compile rules of its own, so this job is not in the closed list of the others.
struct ChainJob {
  StepChains steps;
  const ChainRules* rules;
  const void* model;  ///< Plain data in the host's memory, which outlasts the job.
};

}  // namespace heatbath
