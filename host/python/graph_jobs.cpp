// infer() and fit().

#include "bindings.hpp"
#include "heatbath/fit.hpp"
#include "heatbath/infer.hpp"
#include "job.hpp"
#include "results.hpp"

namespace heatbath::python {
namespace {

const Choices<FitMethod> kFitMethods{{"auto", FitMethod::automatic},
                                     {"pseudo", FitMethod::pseudo},
                                     {"exact", FitMethod::exact},
                                     {"chains", FitMethod::chains}};

/// From the text of a file, or a dict.
std::vector<Observation> evidence_of(nb::handle given, const FactorGraph& model) {
  if (nb::isinstance<nb::bytes>(given)) {
    return naming("evidence: ", [&] { return model.parse_evidence(text_of(given)); });
  }
  std::vector<Observation> evidence;
  for (const auto& [variable, state] : nb::cast<nb::dict>(given)) {
    Observation& observation = evidence.emplace_back();
    Arguments::convert("a variable of evidence", variable, observation.variable);
    Arguments::convert("a state of evidence", state, observation.state);
  }
  return evidence;
}

/// One array if the lists are all as long, or else a list of its parts. None if there are none.
template <class Value>
nb::object rows_of(Lists<Value>&& lists) {
  const auto rows = std::ssize(lists);
  if (rows == 0) return nb::none();
  const auto length = std::ssize(lists[0]);
  bool is_ragged = false;
  for (std::int64_t row = 0; row < rows; ++row) is_ragged |= std::ssize(lists[row]) != length;
  if (!is_ragged) return array_of(std::move(lists.values), {rows, length});
  const Shape whole{std::ssize(lists.values)};
  return imported("numpy", "split")(array_of(std::move(lists.values), whole),
                                    std::vector(lists.starts.begin() + 1, lists.starts.end() - 1));
}

nb::object summary_of(const std::optional<Sampling>& sampling) {
  if (!sampling) return nb::none();
  return result_class("Sampling")(
      "error"_a = sampling->error, "rhat"_a = sampling->rhat, "ess"_a = sampling->ess,
      "hits"_a = sampling->hits, "betas"_a = sampling->betas, "swap_rates"_a = sampling->swap_rates,
      "round_trips"_a = sampling->round_trips, "colours"_a = sampling->colours,
      "largest_block"_a = sampling->largest_block, "updates_per_ns"_a = sampling->updates_per_ns);
}

InferOptions read_inference(Arguments& arguments, const FactorGraph& model) {
  InferOptions options{.evidence = evidence_of(arguments.take("evidence"), model)};
  arguments.choose<Task>("task", options.task,
                         {{"mar", Task::marginals}, {"pr", Task::normaliser}, {"map", Task::best}});
  arguments.choose<Method>(
      "method", options.method,
      {{"auto", Method::automatic}, {"gibbs", Method::gibbs}, {"exact", Method::exact}});
  arguments.read("beta", options.beta);
  arguments.read("samples", options.samples);
  arguments.read("tempering", options.tempering);
  arguments.read("blocks", options.blocks);
  arguments.read("tolerance", options.tolerance);
  arguments.read(options.effort);
  arguments.read("schedule", options.annealing.schedule);
  arguments.read("keep_ends", options.annealing.keep_ends);
  if (const nb::handle given = arguments.take("starts"); !given.is_none()) {
    const auto starts = nb::cast<nb::ndarray<const int, nb::ndim<2>, nb::c_contig>>(given);
    for (std::size_t row = 0; row < starts.shape(0); ++row) {
      options.annealing.starts.add({starts.data() + row * starts.shape(1), starts.shape(1)});
    }
  }
  return options;
}

nb::object run_infer(const FactorGraph& model, nb::kwargs given) {
  Arguments arguments(std::move(given));
  InferOptions options = read_inference(arguments, model);
  Inference result =
      run_job(arguments, options, [&](const auto& all) { return infer(model, all); });

  const bool is_best = options.task == Task::best;
  const std::optional<double> cut = is_best ? model.cut(result.assignment) : std::nullopt;
  return result_class("Inference")(
      "method"_a = result.sampling ? "gibbs" : "exact",
      "marginals"_a = rows_of(std::move(result.marginals)),
      "errors"_a = rows_of(std::move(result.errors)),
      "samples"_a = rows_of(std::move(result.samples)), "log10_z"_a = result.log10_z,
      "assignment"_a = array_if_any(std::move(result.assignment), {model.variables()}),
      "log10_weight"_a = is_best ? std::optional(result.log10_weight) : std::nullopt, "cut"_a = cut,
      "ends"_a = rows_of(std::move(result.ends)), "sampling"_a = summary_of(result.sampling),
      "doubt"_a = result.doubt, "converged"_a = !result.doubt, "run"_a = object_of(result.run));
}

/// `rows` is an array, or the text of a table.
nb::object run_fit(nb::handle rows, const FactorGraph& structure, nb::kwargs given) {
  Arguments arguments(std::move(given));
  FitOptions options;
  arguments.choose("method", options.method, kFitMethods);
  arguments.read("penalty", options.penalty);
  arguments.read(options.effort);
  const Samples samples = naming("samples: ", [&] {
    return nb::isinstance<nb::bytes>(rows) ? Samples::parse(text_of(rows), structure)
                                           : Samples::of(view_of(rows), structure);
  });
  Fitted fitted =
      run_job(arguments, options, [&](const auto& all) { return fit(structure, samples, all); });

  const auto wrap = imported("heatbath._factor_graph", "wrap");
  return result_class("Fitted")(
      "model"_a = wrap(std::move(fitted.model)), "method"_a = name_of(fitted.method, kFitMethods),
      "distinct_samples"_a = fitted.distinct_samples, "weights"_a = fitted.weights,
      "unseen_entries"_a = fitted.unseen_entries,
      "log_pseudo_likelihood"_a = fitted.log_pseudo_likelihood,
      "log_likelihood"_a = fitted.log_likelihood, "mismatch"_a = fitted.mismatch,
      "tied"_a = fitted.tied, "notes"_a = samples.notes, "converged"_a = fitted.converged,
      "run"_a = object_of(fitted.run));
}

}  // namespace

void bind_graph_jobs(nb::module_& core) {
  core.def("infer", run_infer);
  core.def("fit", run_fit);
}

}  // namespace heatbath::python
