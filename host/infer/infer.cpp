#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <ranges>

#include "host/infer/marginals.hpp"
#include "host/infer/methods.hpp"
#include "host/sampler/sampler_of.hpp"

namespace heatbath {
namespace {

/// For the exact method: the most of all, and about what a core does in a second.
constexpr double kMostEntries = 0x1p31;
constexpr double kEntriesASecond = 4e7;
constexpr double kCheapSeconds = 3;

void check(const InferOptions& options, int variables) {
  constexpr int kMostSamples = 1 << 24;
  constexpr double kMostSampledStates = 1 << 28;
  in_range("the number of samples", options.samples, 0, kMostSamples);
  if (1.0 * options.samples * variables > kMostSampledStates) {
    throw InputError(fmt::format("{} samples of {} variables are over 2^28 states; draw fewer",
                                 options.samples, variables));
  }
  if (options.samples > 0 && options.task != Task::marginals) {
    throw InputError("samples are drawn along with the marginals, and for no other task");
  }
  if (options.tolerance) require_positive("the tolerance", *options.tolerance);
  static_cast<void>(Plan{1, 0, 1}.with(options.effort));
}

void check(const Annealing& annealing, const FactorGraph& model) {
  for (const double beta : annealing.schedule) {
    require_between("a beta of the schedule", beta, 0, kLargestStrength);
  }
  for (std::size_t i = 0; i < annealing.starts.size(); ++i) {
    if (!is_assignment(annealing.starts[i], model.cardinalities())) {
      throw InputError(
          fmt::format("starts must have a state for each of the {} variables; row {} has not",
                      model.variables(), i));
    }
  }
}

/// A run with a checkpoint plans as if it had no time limit, since another can go on with it.
InferOptions for_planning(InferOptions options) {
  if (options.run.checkpoint) options.run.time_limit.reset();
  return options;
}

/// Only marginals can be given more sweeps or another tolerance: the other tasks have schedules.
void require_facts(Checkpoint& checkpoint, const GraphProblem& problem, const InferOptions& options,
                   bool is_exact) {
  if (!checkpoint.wants_facts()) return;
  const auto require_given = [&](const char* name, const auto& value) {
    checkpoint.require(name, value ? fmt::format("{}", *value) : "usual");
  };
  const auto require_lists = [&](const char* name, const auto&... all) {
    checkpoint.require_all(name, [&](const Checkpoint::Sink& sink) {
      (std::ranges::for_each(all.starts, sink), ...);
      (std::ranges::for_each(all.values, sink), ...);
    });
  };
  checkpoint.require("task", std::array{"mar", "pr", "map"}[static_cast<int>(options.task)]);
  checkpoint.require("beta", options.beta);
  require_lists("model and evidence", problem.model_states, problem.scopes, problem.logs);
  checkpoint.require("method", is_exact ? "exact" : "gibbs");
  checkpoint.require("samples", options.samples);
  checkpoint.require("tempering", options.tempering ? "on" : "off");
  require_given("blocks", options.blocks);
  if (options.task == Task::marginals) return;
  require_given("chains given", options.effort.chains);
  require_given("sweeps", options.effort.sweeps);
  require_given("tolerance", options.tolerance);
  checkpoint.require("schedule", options.annealing.schedule);
  require_lists("starts", options.annealing.starts);
}

/// Null where the answer is to be sampled.
const EliminationOrder* exact_order(const ProblemGraph& graph, const InferOptions& options) {
  if (options.method == Method::gibbs) return nullptr;
  if (options.method == Method::automatic) {
    if (graph.affordable_orders(options) == 0) return nullptr;
    const double seconds = options.run.time_limit ? *options.run.time_limit / 2 : kCheapSeconds;
    return graph.order_within(std::min(seconds * kEntriesASecond, kMostEntries));
  }
  if (const auto* order = graph.order_within(kMostEntries)) return order;
  throw InputError(
      "the graph is too tightly knit for exact elimination, which would take over 2^31 table "
      "entries");
}

Inference by_elimination(const GraphProblem& problem, const EliminationOrder& order,
                         const InferOptions& options, const Run& run) {
  Inference result = eliminate(problem, order, options, run.seed());
  result.run = {
      .seed = run.seed(), .device = "cpu", .hardware = "1 thread", .resumed = run.report().resumed};
  return result;
}

/// Chains could search for ever where elimination shows at once that there is nothing to find.
void refuse_if_plainly_impossible(const SweepDesign& design, const ProblemGraph& graph,
                                  InferOptions options) {
  if (!design.ties.has_zeros || graph.affordable_orders(options) <= 1) return;
  options.task = Task::best;
  if (const auto* order = graph.order_within(ProblemGraph::kQuickEntries)) {
    eliminate(design.problem, *order, options, 0);
  }
}

/// Blocks that need no cuts are an elimination.
EliminationOrder order_of_blocks(const SweepDesign& design) {
  EliminationOrder order;
  for (const Stage& stage : design.passes.front()) {
    for (const Turn& turn : stage | std::views::join) order.add(turn, design.problem.cardinalities);
  }
  return order;
}

void doubt_precision(const SweepDesign& design, Inference& result) {
  constexpr double kWidestRange = 1e5;
  if (!result.doubt && design.ties.widest_range > kWidestRange) {
    result.doubt = "a table's log weights differ by over 1e5, so single precision may lose terms";
  }
}

Inference sample(const ProblemGraph& graph, const InferOptions& options, Run& run) {
  const SweepDesign design(graph, options);
  refuse_if_plainly_impossible(design, graph, options);
  const Chainwork work{design, options, run};
  if (options.task == Task::best) return anneal(work);
  Inference result =
      options.task == Task::marginals ? result_of(MarginalChains(work)) : sample_normaliser(work);
  if (result.doubt && design.is_exact && options.task == Task::normaliser &&
      !result.run.was_stopped()) {
    return by_elimination(design.problem, order_of_blocks(design), options, run);
  }
  doubt_precision(design, result);
  return result;
}

/// From the problem's states to the model's.
void restore_states(const GraphProblem& problem, const std::vector<int>& cardinalities,
                    Inference& result) {
  if (problem.cardinalities == cardinalities) return;
  for (Lists<double>* lists : {&result.marginals, &result.errors}) {
    Lists<double> whole;
    for (std::size_t v = 0; v < lists->size(); ++v) {
      whole.add(std::vector<double>(cardinalities[v]));
      for (int state = 0; state < problem.cardinalities[v]; ++state) {
        whole.values[whole.starts[v] + problem.model_states[v][state]] = (*lists)[v][state];
      }
    }
    *lists = std::move(whole);
  }
  for (std::vector<int>* states :
       {&result.assignment, &result.samples.values, &result.ends.values}) {
    for (std::size_t i = 0; i < states->size(); ++i) {
      (*states)[i] = problem.model_states[i % problem.cardinalities.size()][(*states)[i]];
    }
  }
}

class GraphChains {
 public:
  static constexpr const char* kJob = "infer";

  GraphChains(const InferOptions& options, Run& run, const FactorGraph& model)
      : options_(for_planning(options)),
        cardinalities_(model.cardinalities()),
        problem_(model, options),
        graph_(problem_),
        design_(graph_, options_),
        work_{design_, options_, run} {
    require_facts(run.checkpoint(), problem_, options_, /*is_exact=*/false);
    refuse_if_plainly_impossible(design_, graph_, options_);
    chains_.emplace(work_);
  }

  int step(int sweeps) { return chains_->step(sweeps); }

  [[nodiscard]] Inference result() const {
    Inference result = chains_->result();
    doubt_precision(design_, result);
    restore_states(problem_, cardinalities_, result);
    return result;
  }

 private:
  InferOptions options_;
  std::vector<int> cardinalities_;
  GraphProblem problem_;
  ProblemGraph graph_;
  SweepDesign design_;
  Chainwork work_;
  std::optional<MarginalChains> chains_;
};

}  // namespace

std::unique_ptr<Sampler<Inference>> make_sampler(const FactorGraph& model,
                                                 const InferOptions& options) {
  if (options.task != Task::marginals || options.method == Method::exact) {
    throw InputError("a sampler estimates marginals by sampling; infer() does the rest");
  }
  check(options, model.variables());
  return std::make_unique<SamplerOf<GraphChains, InferOptions>>(options, model);
}

Inference infer(const FactorGraph& model, const InferOptions& given, BackendChoice choice) {
  Run run(given.run, std::move(choice), GraphChains::kJob);
  const InferOptions options = for_planning(given);
  check(options, model.variables());
  check(options.annealing, model);
  const GraphProblem problem(model, options);
  const ProblemGraph graph(problem);
  Inference result;
  const EliminationOrder* order = exact_order(graph, options);
  const bool is_exact = order != nullptr;
  if (is_exact && processes_of(options.run).has_several()) {
    throw InputError(
        "exact elimination cannot be shared among ranks; run it in one process, or sample with the "
        "method gibbs");
  }
  require_facts(run.checkpoint(), problem, options, is_exact);
  if (is_exact) {
    // An elimination has no state to save, but its samples need the same seed again.
    run.rest(/*is_finished=*/true);
    result = by_elimination(problem, *order, options, run);
  } else {
    result = sample(graph, options, run);
  }
  if (options.task == Task::best) {
    result.log10_weight = problem.log_weight(result.assignment) / std::numbers::ln10;
  }
  restore_states(problem, model.cardinalities(), result);
  result.run.seconds = run.report().seconds;
  return result;
}

Inference infer(const FactorGraph& model, const InferOptions& options) {
  return infer(model, options, backend_choice(options.run));
}

}  // namespace heatbath
