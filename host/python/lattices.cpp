// ising(), potts() and best_labelling().

#include "bindings.hpp"
#include "heatbath/ising.hpp"
#include "heatbath/option_text.hpp"
#include "heatbath/potts.hpp"
#include "job.hpp"
#include "results.hpp"

namespace heatbath::python {
namespace {

void read_lattice(Arguments& arguments, LatticeOptions& options) {
  arguments.read("shape", options.shape);
  arguments.read("beta", options.betas);
  arguments.choose<Boundary>("boundary", options.boundary,
                             {{"periodic", Boundary::periodic}, {"open", Boundary::open}});
  arguments.choose<Start>("start", options.start,
                          {{"random", Start::random}, {"ordered", Start::ordered}});
  arguments.read(options.effort);
}

void read_sampling(Arguments& arguments, LatticeOptions& options) {
  arguments.choose<Algorithm>(
      "algorithm", options.algorithm,
      {{"gibbs", Algorithm::gibbs}, {"swendsen-wang", Algorithm::swendsen_wang}});
  arguments.read("tempering", options.tempering);
  arguments.read("measure_every", options.measure_every);
  arguments.read("keep_state", options.keep_state);
}

Pairwise pairwise_of(nb::handle given) {
  if (!nb::isinstance<nb::str>(given)) return view_of(given);
  std::string text;
  Arguments::convert("pairwise", given, text);
  const auto named = naming("the cap of pairwise ", [&] { return parse_pairwise(text); });
  if (named) return *named;
  throw InputError("pairwise must be 'potts', 'linear:CAP', 'quadratic:CAP' or a table, not '" +
                   text + "'");
}

PottsOptions read_potts(Arguments& arguments) {
  PottsOptions options;
  read_lattice(arguments, options);
  arguments.read("states", options.states);
  arguments.read("neighbours", options.neighbours);
  if (const nb::handle unary = arguments.take("unary"); !unary.is_none()) {
    options.unary = view_of(unary);
  }
  options.pairwise = pairwise_of(arguments.take("pairwise"));
  return options;
}

nb::dict fields_of(const LatticeResult& result) {
  nb::list scan;
  for (const LatticeEstimates& at : result.estimates) {
    scan.append(result_class("Thermodynamics")(
        "beta"_a = at.beta, "energy"_a = object_of(at.energy),
        "abs_magnetization"_a = object_of(at.abs_magnetization),
        "specific_heat"_a = object_of(at.specific_heat),
        "susceptibility"_a = object_of(at.susceptibility), "binder"_a = object_of(at.binder),
        "converged"_a = at.converged));
  }
  nb::dict fields;
  fields["scan"] = scan;
  fields["swap_rates"] = result.swap_rates;
  fields["updates_per_ns"] = result.updates_per_ns;
  fields["run"] = object_of(result.run);
  return fields;
}

bool has_settled(const LatticeResult& result) {
  return std::ranges::all_of(result.estimates, &LatticeEstimates::converged);
}

nb::object run_ising(nb::kwargs given) {
  Arguments arguments(std::move(given));
  IsingOptions options;
  read_lattice(arguments, options);
  read_sampling(arguments, options);
  arguments.read("field", options.field);
  if (const nb::handle couplings = arguments.take("couplings");
      !nb::isinstance<nb::str>(couplings)) {
    options.couplings = view_of(couplings);
  } else {
    arguments.choose<Couplings>(
        "couplings", options.couplings,
        {{"ferromagnet", Couplings::ferromagnet}, {"glass", Couplings::glass}});
  }
  IsingResult result = run_job(arguments, options, [](const auto& all) { return ising(all); });
  return result_class("IsingResult")(
      "state"_a = array_if_any(std::move(result.state), options.shape),
      "converged"_a = has_settled(result), **fields_of(result));
}

nb::object run_potts(nb::kwargs given) {
  Arguments arguments(std::move(given));
  PottsOptions options = read_potts(arguments);
  read_sampling(arguments, options);
  arguments.read("keep_marginals", options.keep_marginals);
  PottsResult result = run_job(arguments, options, [](const auto& all) { return potts(all); });

  Shape with_labels = result.shape;
  with_labels.push_back(result.states);
  return result_class("PottsResult")(
      "state"_a = array_if_any(std::move(result.state), result.shape),
      "marginals"_a = array_if_any(std::move(result.marginals), with_labels),
      "marginal_error"_a = result.marginal_error,
      "converged"_a =
          has_settled(result) && (result.marginals_converged || !options.keep_marginals),
      **fields_of(result));
}

nb::object run_best_labelling(nb::kwargs given) {
  Arguments arguments(std::move(given));
  PottsOptions options = read_potts(arguments);
  if (options.betas.size() != 1) throw InputError("beta must be one number");
  Labelling best = run_job(arguments, options, [](const auto& all) { return best_labelling(all); });
  return result_class("Labelling")("labels"_a = array_of(std::move(best.labels), best.shape),
                                   "cost"_a = best.cost, "updates_per_ns"_a = best.updates_per_ns,
                                   "converged"_a = !best.doubt, "run"_a = object_of(best.run));
}

}  // namespace

void bind_lattices(nb::module_& core) {
  core.def("ising", run_ising);
  core.def("potts", run_potts);
  core.def("best_labelling", run_best_labelling);
}

}  // namespace heatbath::python
