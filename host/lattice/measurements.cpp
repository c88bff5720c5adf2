#include "host/lattice/measurements.hpp"

#include "host/checkpoint/archive.hpp"
#include "host/lattice/lattice_run.hpp"
#include "host/lattice/thermodynamics.hpp"
#include "host/sampler/swap_rates.hpp"

namespace heatbath {

double Measurements::bytes(const Ensemble& ensemble, int labels) {
  return 8.0 * LatticeCounts::quantities(labels) * ensemble.lattices() +
         SeriesRecorder::bytes(static_cast<int>(ensemble.betas.size()), ensemble.lattices_a_beta(),
                               ObserveLattices::kObservables);
}

Measurements::Measurements(LatticeField& field)
    : field_(field),
      ensemble_(field.ensemble()),
      scale_(field.scale()),
      counts_(field.backend(),
              std::size_t{1} * LatticeCounts::quantities(scale_.labels) * ensemble_.lattices()),
      states_(field.backend(), ensemble_.lattices()),
      energies_(field.backend(), ensemble_.lattices()),
      origins_(field.backend(), ensemble_.betas.size()),
      series_(field.backend(), static_cast<int>(ensemble_.betas.size()),
              ensemble_.lattices_a_beta(), ObserveLattices::kObservables),
      betas_(field.backend(), ensemble_.betas),
      swaps_(field.backend(), ensemble_.lattices()) {}

void Measurements::take(bool kept) {
  if (kept && series_.draws() == 0) {
    observe({});
    const std::vector<Macrostate> states = states_.read();
    std::vector<Macrostate> origins;
    for (int first = 0; first < ensemble_.lattices(); first += ensemble_.lattices_a_beta()) {
      origins.push_back(states[first]);
    }
    origins_.write(origins);
  }
  observe(kept ? series_.next() : SeriesSums{});
}

void Measurements::swap(const Clock& clock) {
  const Lattices lattices = field_.whole().lattices;
  field_.backend().launch(SwapReplicas{.words = lattices.words,
                                       .group_words = lattices.group_words,
                                       .width = lattices.width,
                                       .depth = 1,
                                       .groups = lattices.groups,
                                       .groups_a_beta = lattices.groups_a_beta,
                                       .first_pair = rounds_++ % 2,
                                       .betas = betas_.data(),
                                       .energies = energies_.data(),
                                       .swaps = swaps_.data(),
                                       .clock = clock},
                          {});
}

std::vector<LatticeEstimates> Measurements::estimates() const {
  const std::vector<Macrostate> origins = origins_.read();
  std::vector<LatticeEstimates> all;
  for (const Series& series : series_.read(ensemble_.chains)) {
    const std::size_t beta = all.size();
    all.push_back(thermodynamics(series, origins[beta], ensemble_.betas[beta], scale_.sites));
  }
  return all;
}

std::vector<double> Measurements::swap_rates() const {
  return rates_of_swaps(swaps_.read(), static_cast<int>(ensemble_.betas.size()), ensemble_.chains,
                        rounds_);
}

void Measurements::describe(const Archive& archive) {
  archive.buffer("origins", origins_, ensemble_.betas.size());
  series_.describe(archive.in("series"));
  archive.buffer("swaps", swaps_, ensemble_.lattices());
  archive.count("swap rounds", rounds_, 0, 2 * kMostLatticeSweeps);
}

void Measurements::observe(const SeriesSums& series) {
  const LatticeCounts counts{counts_.data(), ensemble_.lattices()};
  field_.count(
      {&counts_.data()[std::int64_t{field_.whole().lattices.first_group} * ensemble_.fold.width],
       counts.lattices});
  // Whole numbers add up alike in any order, so each process goes on as if it had counted them all.
  if (ProcessGroup& processes = ensemble_.processes(); processes.has_several()) {
    std::vector<std::int64_t> sums = counts_.read();
    processes.sum(sums);
    counts_.write(sums);
  }
  field_.backend().launch(ObserveLattices{counts, scale_, states_.data(), energies_.data(),
                                          origins_.data(), ensemble_.lattices_a_beta(), series},
                          {});
}

}  // namespace heatbath
