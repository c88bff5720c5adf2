#include <algorithm>
#include <cmath>
#include <limits>

#include "host/infer/block_program.hpp"
#include "host/infer/graph_rule.hpp"

namespace heatbath {
namespace {

constexpr std::size_t kZerosAfterTables = 8;

/// A lookup of every table, all in one stage.
struct Weighing : Lookups {
  explicit Weighing(const GraphProblem& problem) {
    std::vector<Batching::Lump> lumps(problem.scopes.size());
    for (std::size_t table = 0; table < problem.scopes.size(); ++table) {
      lumps[table] = {1, 1.0 + add(problem, table, {}).terms};
    }
    batching.add_stage(lumps);
  }

  Batching batching;
};

struct LookupsOnDevice {
  LookupsOnDevice(Backend& backend, const auto& program)
      : launcher(backend, program.batching),
        lookups(backend, program.lookups),
        terms(backend, program.terms) {}

  Launcher launcher;
  Buffer<Lookup> lookups;
  Buffer<Lookup::Term> terms;
};

struct PassOnDevice : LookupsOnDevice {
  PassOnDevice(Backend& backend, const BlockProgram& program)
      : LookupsOnDevice(backend, program),
        turns(backend, program.turns),
        places(backend, program.places),
        first_cells(backend, program.first_cells) {}

  Buffer<DrawBlocks::Turn> turns;
  Buffer<std::uint32_t> places;
  Buffer<std::int64_t> first_cells;
};

class TableRule final : public GraphRule {
 public:
  TableRule(Backend& backend, const SweepDesign& design)
      : backend_(backend),
        energies_(backend, design.problem.logs.values.size() + kZerosAfterTables),
        weighing_(backend, Weighing(design.problem)) {
    for (const Pass& pass : design.passes) {
      const BlockProgram program(design.problem, pass);
      if (std::max(program.places.size(), design.problem.logs.values.size()) >
          std::numeric_limits<int>::max()) {
        throw InputError("the model is too large to sample: a sweep would read over 2^31 entries");
      }
      passes_.emplace_back(backend, program);
      cells_a_group_ = std::max(cells_a_group_, program.cells);
    }
  }

  /// Each table's energy is 0 at its greatest weight, where a float's precision is needed most.
  Scale set_weights(const Lists<double>& logs) override {
    Scale scale{0, 0};
    std::vector<double> drops;
    for (std::size_t table = 0; table < logs.size(); ++table) {
      const double top = std::ranges::max(logs[table]);
      scale.top += top;
      for (const double log : logs[table]) {
        drops.push_back(top - log);
        if (log != -HUGE_VAL) scale.unit = std::max(scale.unit, top - log);
      }
    }
    scale.unit = std::max(scale.unit, 1e-9);
    std::vector<float> energies(drops.size());
    std::ranges::transform(drops, energies.begin(), [&](double drop) {
      return std::isinf(drop) ? Lookup::kForbidden : static_cast<float>(drop / scale.unit);
    });
    energies_.write(energies);
    return scale;
  }

  void sweep(const Replicas& replicas, const Heat& heat, float penalty) override {
    const PassOnDevice& pass = passes_[heat.clock.sweep % passes_.size()];
    float* cells = cells_.of_size(backend_, cells_a_group_ * replicas.groups * kMaxLanes);
    for (const OnBatches& batches : pass.launcher.launches(replicas)) {
      backend_.launch(DrawBlocks{batches, energies_.data(), penalty, pass.turns.data(),
                                 pass.lookups.data(), pass.terms.data(), pass.places.data(), cells,
                                 cells_a_group_, pass.first_cells.data(), heat},
                      {});
    }
  }

  PartialSums weigh(const Replicas& replicas) override {
    constexpr int kSums = 2;
    const int count = weighing_.launcher.batches();
    const PartialSums parts{
        parts_.of_size(backend_, std::size_t{kSums} * replicas.groups * count * kMaxLanes), count,
        kSums};
    for (const OnBatches& batches : weighing_.launcher.launches(replicas)) {
      backend_.launch(WeighTables{batches, energies_.data(), weighing_.lookups.data(),
                                  weighing_.terms.data(), parts},
                      {});
    }
    return parts;
  }

 private:
  Backend& backend_;
  Buffer<float> energies_;
  LookupsOnDevice weighing_;
  std::vector<PassOnDevice> passes_;
  std::int64_t cells_a_group_ = 0;
  Resizable<float> cells_;
  Resizable<float> parts_;
};

}  // namespace

std::unique_ptr<GraphRule> make_table_rule(Backend& backend, const SweepDesign& design) {
  return std::make_unique<TableRule>(backend, design);
}

}  // namespace heatbath
