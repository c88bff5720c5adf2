// The labelling of least cost: chains are cooled apart, and then give their best parts to one.

#include <algorithm>
#include <cmath>
#include <utility>

#include "host/lattice/lattice_facts.hpp"
#include "host/lattice/lattice_run.hpp"
#include "host/lattice/lattices.hpp"
#include "host/model/label_field.hpp"
#include "host/sampler/annealing_doubt.hpp"

namespace heatbath {
namespace {

using Labels = std::vector<std::uint8_t>;

constexpr auto kAnnealing = LabelField::Use::annealing;

/// Geometric cooling, slowly through the temperatures at which the couplings order the lattice, and
/// then quickly through those at which only small differences of unary cost are left to settle.
class Schedule {
 public:
  Schedule(const LabelModel& model, double beta) {
    std::vector<double> steps;
    for (int a = 0; a < model.labels(); ++a) {
      for (int b = 0; b < a; ++b) {
        const double step = std::abs(model.pair(a, b) - (model.pair(a, a) + model.pair(b, b)) / 2);
        if (step > 0) steps.push_back(beta * step);
      }
    }
    // A large entry stands for a pair that is forbidden, and says nothing of the temperature.
    std::ranges::sort(steps);
    constexpr double kFrozen = 1e3 / LabelField::kFrozen;
    const double middle =
        steps.empty() ? kFrozen : std::max(steps[(steps.size() - 1) / 2], kFrozen);
    const double least = steps.empty() ? kFrozen : std::max(steps.front(), 1e-6 * middle);
    hottest_ = 0.18 * model.shape().degree() * std::sqrt(least * std::min(middle, 1e3 * least));
    ordered_ = least * std::min(0.15, 0.4 / std::log(model.labels()));
  }

  [[nodiscard]] float coldness(double share) const {
    constexpr double kSlowShare = 0.9;
    const double slow = std::min(share / kSlowShare, 1.0);
    const double quick = std::max((share - kSlowShare) / (1 - kSlowShare), 0.0);
    const double coldness = std::pow(hottest_ / ordered_, slow) * std::pow(1e3, quick) / hottest_;
    return static_cast<float>(std::min<double>(coldness, LabelField::kFrozen));
  }

 private:
  double hottest_;
  double ordered_;
};

/// Where two labellings differ they form separate regions, and each region may take either one's
/// labels without regard to the others. This gives each the cheaper.
void take_better_regions(const LabelModel& model, double beta, const Labels& other, Labels& best) {
  const LatticeShape& shape = model.shape();
  std::vector<bool> seen(best.size());
  std::vector<Point> region;
  const auto reach = [&](const Point& at) {
    const std::int64_t site = shape.index(at);
    if (seen[site] || best[site] == other[site]) return;
    seen[site] = true;
    region.push_back(at);
  };
  shape.for_each_point([&](const Point& start) {
    region.clear();
    reach(start);
    double gain = 0;
    for (std::size_t next = 0; next < region.size();) {
      const Point at = region[next++];
      const std::int64_t site = shape.index(at);
      gain += model.unary(at, best[site]) - model.unary(at, other[site]);
      for (const Point& step : shape.steps()) {
        const auto neighbour = shape.neighbour(at, step);
        if (!neighbour) continue;
        reach(*neighbour);
        const std::int64_t far = shape.index(*neighbour);
        const double share = best[far] == other[far] ? 1 : 0.5;  // An inner bond is met twice.
        gain += share * beta *
                (model.pair(best[site], best[far]) - model.pair(other[site], other[far]));
      }
    }
    if (gain <= 0) return;
    for (const Point& at : region) best[shape.index(at)] = other[shape.index(at)];
  });
}

double first_beta(const PottsOptions& options) {
  check_betas(options.betas);
  return options.betas.front();
}

/// An annealing's model and chains, before they have any memory.
struct Annealing {
  explicit Annealing(const PottsOptions& options)
      : model(options),
        beta(first_beta(options)),
        plan(Plan{4, 0, 2000}.with({options.effort.chains, 0, options.effort.sweeps},
                                   kMostLatticeSweeps)),
        ensemble(model.shape(), kLabelsAWord, {beta}, plan.chains) {}

  /// Returns the cost of this process's share.
  Cost share_among(ProcessGroup& processes) {
    ensemble.share_among(processes, {.into_slabs = true, .between_groups = true});
    const std::int64_t sites = model.shape().sites();
    // A region may span the lattice, so the first process alone puts the best parts together.
    const double merging = processes.is_first() ? 3.0 + sizeof(Point) : 0;
    return {.core_seconds = LabelField::core_seconds(model, beta, kAnnealing) *
                            plan.updates(sites) / processes.place().size,
            .sweeps = plan.all_sweeps(),
            .bytes = ensemble.bytes() + LabelField::bytes(ensemble, model) +
                     merging * static_cast<double>(sites)};
  }

  const LabelModel model;
  const double beta;
  const Plan plan;
  Ensemble ensemble;
};

}  // namespace

void check_best_labelling(const PottsOptions& options) {
  require_memory(Annealing(options).share_among(processes_of(options.run)).bytes);
}

Labelling best_labelling(const PottsOptions& options, BackendChoice choice) {
  Run run(options.run, std::move(choice), "potts annealing");
  Annealing annealing(options);
  const LabelModel& model = annealing.model;
  const double beta = annealing.beta;
  const Plan& plan = annealing.plan;
  Ensemble& ensemble = annealing.ensemble;
  Checkpoint& checkpoint = run.checkpoint();
  require_lattice(checkpoint, model.shape(), options);
  require_labels(checkpoint, model);
  checkpoint.require("chains", plan.chains);
  checkpoint.require("sweeps", plan.sweeps);
  settle_fold(checkpoint, ensemble);
  ProcessGroup& processes = run.share_out();
  Backend& backend = run.open_backend(annealing.share_among(processes));
  LabelField field(backend, ensemble, model, kAnnealing, options.start.value_or(Start::random),
                   run.seed());
  checkpoint.keep("lattice", [&](const Archive& archive) { field.describe(archive); });

  const Schedule schedule(model, beta);
  run.follow_schedule(
      plan, [&](const Clock& clock, double share) { field.sweep(clock, schedule.coldness(share)); },
      run.sweeps_made());
  run.rest(/*is_finished=*/true);
  Labelling result{
      model.lengths(), model.labels(), {}, 0, {}, updates_per_ns(run, ensemble), {}, {}};
  field.sweep({run.seed(), static_cast<std::uint32_t>(plan.sweeps)}, LabelField::kFrozen);
  result.labels = field.labels(0, 0);
  for (int chain = 1; chain < plan.chains && run.report().ending != Ending::cancelled; ++chain) {
    const Labels other = field.labels(0, chain);
    if (processes.is_first()) take_better_regions(model, beta, other, result.labels);
  }
  result.cost =
      processes.greatest(processes.is_first() ? model.cost(result.labels, beta) : -HUGE_VAL);
  if (options.keep_corner && processes.is_first()) {
    result.corner = model.shape().corner(
        [&](const Point& at) { return result.labels[model.shape().index(at)]; });
  }
  result.run = run.report();
  result.doubt = annealing_doubt(result.run);
  return result;
}

Labelling best_labelling(const PottsOptions& options) {
  return best_labelling(options, backend_choice(options.run));
}

}  // namespace heatbath
