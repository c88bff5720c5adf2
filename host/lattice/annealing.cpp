// The labelling of least cost: chains are cooled apart, and then give their best parts to one.

#include <algorithm>
#include <cmath>
#include <utility>

#include "host/lattice/lattice_run.hpp"
#include "host/lattice/lattices.hpp"
#include "host/model/label_field.hpp"

namespace heatbath {
namespace {

using Labels = std::vector<std::uint8_t>;

constexpr auto kAnnealing = LabelField::Use::annealing;

/// Sweeps at zero temperature, which end the schedule.
constexpr std::uint32_t kQuenchSweeps = 16;

/// Geometric cooling, between temperatures that the couplings set.
class Schedule {
 public:
  Schedule(const LabelModel& model, double beta) {
    double least_step = model.pair_range();
    for (int a = 0; a < model.labels(); ++a) {
      for (int b = 0; b < a; ++b) {
        const double step = std::abs(model.pair(a, b) - (model.pair(a, a) + model.pair(b, b)) / 2);
        if (step > 1e-3 * model.pair_range()) least_step = std::min(least_step, step);
      }
    }
    // From a little above where the couplings alone would order the lattice, to where a smallest
    // step against one neighbour is taken once in a thousand tries.
    constexpr double kFrozen = 1.0 / LabelField::kFrozen;
    const double typical_step = std::sqrt(least_step * model.pair_range());
    hottest_ = std::max(0.18 * beta * model.shape().degree() * typical_step, kFrozen);
    coldest_ = std::max(0.15 * beta * least_step, kFrozen);
  }

  [[nodiscard]] float coldness(double share) const {
    return static_cast<float>(std::pow(hottest_ / coldest_, share) / hottest_);
  }

 private:
  double hottest_;
  double coldest_;
};

/// Where two labellings differ they form separate regions, and each region may take either one's
/// labels without regard to the others. This gives each the cheaper.
void take_better_regions(const LabelModel& model, double beta, Labels other, Labels& best) {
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
    for (std::size_t next = 0; next < region.size(); ++next) {
      const Point at = region[next];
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

}  // namespace

Labelling best_labelling(const PottsOptions& options, BackendChoice choice) {
  Run run(options.run, std::move(choice));
  const LabelModel model(options);
  check_betas(options.betas);
  const double beta = options.betas.front();
  const std::int64_t sites = model.shape().sites();
  const Plan plan = Plan{4, 0, 2000}.with({options.effort.chains, 0, options.effort.sweeps});
  const Ensemble ensemble(model.shape(), kLabelsAWord, {beta}, plan.chains);
  Backend& backend = run.open_backend(
      {.core_seconds = LabelField::core_seconds(model, beta, kAnnealing) * plan.updates(sites),
       .sweeps = plan.all_sweeps(),
       .bytes = ensemble.bytes() + LabelField::bytes(ensemble, model) +
                (3.0 + sizeof(Point)) * static_cast<double>(sites)});
  LabelField field(backend, ensemble, model, kAnnealing, options.start.value_or(Start::random),
                   run.seed());

  const Schedule schedule(model, beta);
  const double start_seconds = run.report().seconds;
  run.follow_schedule(plan, [&](const Clock& clock, double share) {
    field.sweep(clock, schedule.coldness(share));
  });
  Labelling result{model.lengths(),
                   model.labels(),
                   {},
                   0,
                   {},
                   updates_per_ns(run.report(), ensemble, start_seconds),
                   {}};
  for (std::uint32_t sweep = 0; sweep < kQuenchSweeps; ++sweep) {
    field.sweep({run.seed(), plan.sweeps + sweep}, LabelField::kFrozen);
  }
  result.labels = field.labels(0, 0);
  for (int chain = 1; chain < plan.chains; ++chain) {
    take_better_regions(model, beta, field.labels(0, chain), result.labels);
  }
  result.cost = model.cost(result.labels, beta);
  if (options.keep_corner) {
    result.corner = model.shape().corner(
        [&](const Point& at) { return result.labels[model.shape().index(at)]; });
  }
  result.run = run.report();
  return result;
}

Labelling best_labelling(const PottsOptions& options) {
  return best_labelling(options, backend_choice(options.run));
}

}  // namespace heatbath
