#pragma once

#include "kernels/jobs/tables.hpp"
#include "kernels/updates/replicas.hpp"

namespace heatbath::HB_LANES {

HB_INLINE Bits sum_of_terms(const Lookup::Term* terms, int count, const std::uint32_t* words) {
  Bits sum{};
  for (int i = 0; i < count; ++i) sum += load(words + terms[i].word) * terms[i].stride;
  return sum;
}

HB_INLINE Float entry_of(const Lookup& lookup, const float* energies, Bits place) {
  const float* table = energies + lookup.table;
  return lookup.is_small ? one_of_eight(table, place) : gather(table, as_int(place));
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
