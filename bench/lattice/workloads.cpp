#include "bench/lattice/workloads.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "host/sampler/run.hpp"

namespace heatbath::bench {
namespace {

using Shape = std::vector<std::int64_t>;

/// The distance between 8 labels on a ring.
ArrayView ring_table() {
  static constexpr auto kTable = [] {
    std::array<float, 64> table{};
    for (int i = 0; i < 64; ++i) {
      const int steps = (i / 8 - i % 8 + 8) % 8;
      table[i] = static_cast<float>(std::min(steps, 8 - steps));
    }
    return table;
  }();
  return {std::span<const float>(kTable), {8, 8}};
}

/// One chain, measured once. The reference lasts until the next is added.
template <class Options>
Options& add(std::vector<Workload>& all, const std::string& model, const Shape& shape,
             const std::string& variant, double beta) {
  Options options;
  options.shape = shape;
  options.betas = {beta};
  options.measure_every = Plan::kMaxSweeps;
  options.effort = {.chains = 1, .warmup = 0, .sweeps = Plan::kMaxSweeps};
  const std::string name = fmt::format("{} {}", model, fmt::join(shape, "x"));
  all.push_back({variant.empty() ? name : name + ", " + variant, options});
  return std::get<Options>(all.back().options);
}

void add_spins(std::vector<Workload>& all, bool for_gpu) {
  const auto spins = [&](const Shape& shape, const std::string& variant = "") -> IsingOptions& {
    return add<IsingOptions>(all, "ising", shape, variant,
                             shape.size() == 3 ? kSpinBeta / 2 : kSpinBeta);
  };
  const std::int64_t side = for_gpu ? 16384 : 4096;
  const Shape square{side, side};
  spins({256, 256});
  spins({4096, 4096});
  spins({16384, 16384});
  if (for_gpu) spins({65536, 65536});
  spins(Shape(2, for_gpu ? 12001 : 3001));
  spins(Shape(3, for_gpu ? 512 : 256));
  spins(Shape(3, for_gpu ? 501 : 201));
  spins({for_gpu ? 1 << 26 : 1 << 20});
  spins(square, "field").field = 0.1;
  spins(square, "glass").couplings = Couplings::glass;
  spins(square, "open").boundary = Boundary::open;
  spins(square, "measured").measure_every = 1;
  spins({64, 64}, "1024 chains").effort.chains = 1024;
  spins({8, 8, 8}, "4096 chains").effort.chains = 4096;
  for (const int length : {512, for_gpu ? 4096 : 2048}) {
    spins({length, length}, "real couplings").couplings = ArrayView{};
  }
  spins({side / 4, side / 4}, "Swendsen-Wang").algorithm = Algorithm::swendsen_wang;

  IsingOptions& tempered = spins({16, 16, 16}, "glass, tempering");
  tempered.couplings = Couplings::glass;
  tempered.tempering = true;
  tempered.measure_every = 10;
  tempered.effort.chains = 16;
  while (tempered.betas.size() < 16) tempered.betas.push_back(1.1 * tempered.betas.back());
}

template <class Options = PottsOptions>
Options& add_labels(std::vector<Workload>& all, int states, int side,
                    const std::string& variant = "") {
  auto& options =
      add<Options>(all, fmt::format("{} labels", states), {side, side}, variant, kLabelBeta);
  options.states = states;
  options.unary = ArrayView{};
  return options;
}

void add_all_labels(std::vector<Workload>& all, bool for_gpu) {
  const int side = for_gpu ? 2048 : 512;
  add_labels(all, 8, 512);
  add_labels(all, 8, for_gpu ? 4096 : 2048);
  PottsOptions& observed = add_labels(all, 8, side, "marginals");
  observed.keep_marginals = true;
  observed.measure_every = 1;
  add_labels(all, 8, side, "8 neighbours").neighbours = 8;
  add_labels(all, 8, side, "table").pairwise = ring_table();
  add_labels<AnnealingOptions>(all, 8, side, "annealing");
  add_labels(all, 16, side, "truncated linear").pairwise = LinearCost{2};
  add_labels(all, 3, 2 * side, "no unary costs").unary.reset();
}

}  // namespace

std::vector<Workload> workloads(Device device) {
  std::vector<Workload> all;
  add_spins(all, device == Device::cuda);
  add_all_labels(all, device == Device::cuda);
  return all;
}

}  // namespace heatbath::bench
