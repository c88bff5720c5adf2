#include "bench/lattice/baselines.hpp"

#include <cmath>

#include "bench/lattice/exact.hpp"
#include "bench/lattice/gpu.hpp"
#include "bench/lattice/plain_ising.hpp"
#include "bench/lattice/plain_labels.hpp"
#include "bench/lattice/stopwatch.hpp"

namespace heatbath::bench {
namespace {

/// By batch means, after one batch of warm-up. A batch must far outlast the chain's memory.
Evidence gather_evidence(double exact, int draws_a_batch, const std::function<double()>& draw) {
  constexpr int kBatches = 32;
  const auto batch_offset = [&] {
    double sum = 0;
    for (int i = 0; i < draws_a_batch; ++i) sum += draw();
    return sum / draws_a_batch - exact;
  };
  batch_offset();
  double mean = 0;
  double mean_square = 0;
  for (int batch = 0; batch < kBatches; ++batch) {
    const double offset = batch_offset();
    mean += offset / kBatches;
    mean_square += offset * offset / kBatches;
  }
  return {exact, exact + mean, std::sqrt((mean_square - mean * mean) / (kBatches - 1))};
}

/// `make(backend, side, beta)` gives a lattice that starts ordered.
template <class Make, class Lattice>
Baseline of_spins(const std::string& name, int side, Make make, void (Lattice::*sweep)(),
                  const std::optional<std::string>& simd = {}) {
  const auto time = [=](Backend& backend, int repeats) {
    Lattice lattice = make(backend, side, kSpinBeta);
    return 1.0 * side * side / best_nanoseconds(backend, std::bind_front(sweep, &lattice), repeats);
  };
  const auto evidence = [=](Backend& backend) {
    // Spins are correlated over about 2 sites here, so 128 are as good as infinitely many.
    constexpr double kBeta = 0.5;
    Lattice lattice = make(backend, 128, kBeta);
    return gather_evidence(exact_magnetization(kBeta), 100, [&] {
      (lattice.*sweep)();
      return lattice.magnetization();
    });
  };
  return {name, Family::spins, side, time, evidence, simd};
}

Baseline of_labels() {
  constexpr int kSide = 512;
  const auto time = [](Backend& backend, int repeats) {
    PlainLabels lattice(kSide, unary_costs(kSide * kSide * PlainLabels::kLabels), kLabelBeta);
    const Work sweep = [&] { lattice.sweep(); };
    return 1.0 * kSide * kSide / best_nanoseconds(backend, sweep, repeats);
  };
  const auto evidence = [](Backend& /*backend*/) {
    const NineSites model{unary_costs(NineSites::kSites * NineSites::kLabels), kLabelBeta};
    PlainLabels lattice(NineSites::kSide, model.unary, model.beta);
    return gather_evidence(model.exact_mean_cost(), 10'000, [&] {
      lattice.sweep();
      NineSites::Labels labels;
      for (int site = 0; site < NineSites::kSites; ++site) {
        labels[site] = lattice.label(site / NineSites::kSide, site % NineSites::kSide);
      }
      return model.cost(labels);
    });
  };
  return {"plain 8 labels", Family::eight_labels, kSide, time, evidence};
}

}  // namespace

bool Evidence::agrees() const {
  return std::abs(estimate - exact) <= 5 * error && error <= 1e-3 * std::abs(exact);
}

std::vector<Baseline> baselines([[maybe_unused]] const Backend& backend) {
#ifdef HEATBATH_HAS_CUDA
  if (backend.device() == "cuda") {
    const auto make = [](Backend& gpu, int side, double beta) {
      return PlainGpuIsing(gpu, side, beta);
    };
    return {of_spins("plain kernel", 16384, make, &PlainGpuIsing::sweep)};
  }
#endif
  const auto make = [](Backend& /*cpu*/, int side, double beta) { return PlainIsing(side, beta); };
  constexpr int kSide = 4096;
  std::vector<Baseline> all{
      of_labels(), of_spins("plain ising", kSide, make, &PlainIsing::sweep),
      of_spins("vectorised ising", kSide, make, &PlainIsing::sweep_vectorised)};
#ifdef __x86_64__
  for (const std::string& simd : instruction_sets()) {
    if (simd == "scalar") continue;
    const auto sweep = simd == "avx2" ? &PlainIsing::sweep_avx2 : &PlainIsing::sweep_avx512;
    all.push_back(of_spins(simd + "-vectorised ising", kSide, make, sweep, simd));
  }
#endif
  return all;
}

}  // namespace heatbath::bench
