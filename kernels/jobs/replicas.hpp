#pragma once

// Replicas of a model on any graph. Lanes are replicas, so all of them follow the same indices.

#include <cstdint>

#include "kernels/jobs/streams.hpp"
#include "kernels/portable.hpp"

namespace heatbath {

/// A group has a row of kMaxLanes words for each variable. A word is one replica's state, or has a
/// bit for each of `depth` replicas. Replica (group x depth + layer) x kMaxLanes + lane is there.
struct Replicas {
  static constexpr int kMostDepth = 8;

  /// The bits are a float's exponent, so one of them alone reads as a power of two.
  static constexpr int kFirstBit = 23;

  std::uint32_t* words;
  int variables;
  int depth;  ///< 1, 4 or 8
  int groups;
  int groups_a_beta;  ///< The groups of one temperature are consecutive, the hottest first.

  /// Of each temperature's groups, those that other processes have: before these, and in all.
  int groups_before;
  int groups_elsewhere;

  /// As one process would number it, which chooses its random numbers.
  [[nodiscard]] HB_SHARED_INLINE int among_all(int group) const {
    return groups_before + group + group / groups_a_beta * groups_elsewhere;
  }

  /// Two rows of flags follow the variables, and so go along with a state when it is swapped.
  [[nodiscard]] HB_SHARED_INLINE int forbidden_row() const { return variables; }
  [[nodiscard]] HB_SHARED_INLINE int from_hottest_row() const { return variables + 1; }
  [[nodiscard]] HB_SHARED_INLINE int rows() const { return variables + 2; }

  [[nodiscard]] HB_SHARED_INLINE std::uint32_t* lane(int group, int number) const {
    return words + std::int64_t{group} * rows() * kMaxLanes + number;
  }

  /// State 1 of a layer, and of all of them.
  [[nodiscard]] HB_SHARED_INLINE std::uint32_t one(int layer) const {
    return depth == 1 ? 1 : 1U << (kFirstBit + layer);
  }
  [[nodiscard]] HB_SHARED_INLINE std::uint32_t ones() const { return ((1U << depth) - 1) * one(0); }
};

/// Work on every group, in stages. A stage is a colour class, cut into batches of items; one row of
/// lanes works a batch. A tile either goes through many stages, or takes a slice of a single one.
struct OnBatches {
  static constexpr int kTileBatches = 8;

  Replicas replicas;
  const int* stage_starts;  ///< Of the batches.
  const int* batch_starts;  ///< Of the items.
  int first_stage;
  int end_stage;
  int slices;
  int groups_a_tile;

  [[nodiscard]] HB_SHARED_INLINE std::int64_t tiles() const {
    return std::int64_t{slices} * ceil_div(replicas.groups, groups_a_tile);
  }
};

/// A group's weights are exp(-its beta x coldness x energy).
struct Heat {
  const double* betas;
  double coldness;
  Clock clock;
};

/// Each batch's part of some sums of each replica: [group][batch][sum][layer][lane].
struct PartialSums {
  enum Sum { energy, broken_constraints };

  float* values;
  int batches;
  int rows_a_batch;

  [[nodiscard]] HB_SHARED_INLINE float* of(int group, int batch) const {
    return values + (std::int64_t{group} * batches + batch) * rows_a_batch * kMaxLanes;
  }
};

/// Adds up each replica's energy and sets its flags.
struct ObserveReplicas {
  static constexpr int kTileGroups = 8;

  Replicas replicas;
  PartialSums parts;
  double unit;     ///< Of the parts' energies.
  double penalty;  ///< For each broken constraint. With 0, the parts do not count them.
  double* energies;
  double* sums;  ///< Each gains `weight` times the energy.
  double weight;

  [[nodiscard]] HB_SHARED_INLINE std::int64_t tiles() const {
    return ceil_div(replicas.groups, kTileGroups);
  }
};

/// Counts the states of the coldest replicas that are not forbidden, lane by lane. A variable has a
/// row of counts for each state but 0. The flags' two rows count those replicas, and the ones that
/// have just arrived from the hottest.
struct TallyReplicas {
  static constexpr int kTileRows = 64;

  Replicas replicas;
  const std::int64_t* count_starts;
  std::uint32_t* counts;
  bool counts_forbidden;
  int groups_a_tile;

  [[nodiscard]] HB_SHARED_INLINE int slices() const {
    return ceil_div(replicas.groups_a_beta, groups_a_tile);
  }
  [[nodiscard]] HB_SHARED_INLINE std::int64_t tiles() const {
    return std::int64_t{slices()} * ceil_div(replicas.rows(), kTileRows);
  }
};

}  // namespace heatbath
