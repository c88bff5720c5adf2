#pragma once

#include "kernels/jobs/tables.hpp"
#include "kernels/updates/replicas.hpp"

namespace heatbath::HB_LANES {

HB_INLINE Bits sum_of_terms(const Lookup::Term* terms, int count, const std::uint32_t* words) {
  Bits sum{};
  for (int i = 0; i < count; ++i) sum += load(words + terms[i].word) * terms[i].stride;
  return sum;
}

/// A vector picks from a small table sooner than it gathers.
HB_INLINE Float entry_of(const Lookup& lookup, const float* energies, Bits place) {
  const float* table = energies + lookup.table;
  if (lookup.eights > kLanes / 2) return gather(table, as_int(place));
  Float entry = one_of_eight(table, place);
  for (int first = 8; first < 8 * lookup.eights; first += 8) {
    entry = as_int(place) < first ? entry : one_of_eight(table + first, place);
  }
  return entry;
}

template <class Team>
HB_INLINE void work(const WeighTables& job, int tile, const Team& team) {
  for_each_batch(job, tile, team, [&](int group, int batch, int lane) {
    const std::uint32_t* words = job.replicas.lane(group, lane);
    Float energy{};
    Float broken{};
    for (int i = job.batch_starts[batch], end = job.batch_starts[batch + 1]; i < end; ++i) {
      const Lookup lookup = job.lookups[i];
      const Float entry = entry_of(
          lookup, job.energies, sum_of_terms(job.terms + lookup.first_term, lookup.terms, words));
      energy += max(entry, 0);
      broken += min(entry, 0) * Lookup::kForbidden;
    }
    float* parts = job.parts.of(group, batch) + lane;
    store(parts + PartialSums::energy * kMaxLanes, energy);
    store(parts + PartialSums::broken_constraints * kMaxLanes, broken);
  });
}

}  // namespace heatbath::HB_LANES
