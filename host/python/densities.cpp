// mh() and find_mode().

#include "bindings.hpp"
#include "heatbath/mh.hpp"
#include "heatbath/option_text.hpp"
#include "job.hpp"
#include "results.hpp"

namespace heatbath::python {
namespace {

MhOptions read_density(Arguments& arguments) {
  std::optional<std::string> target;
  std::optional<std::string> log_density;
  arguments.read("target", target);
  arguments.read("log_density", log_density);
  if (target.has_value() == log_density.has_value()) {
    throw InputError("give one of target and log_density");
  }
  MhOptions options{.density = target ? Density(NamedDensity{*target}) : Expression{*log_density}};
  arguments.read("variables", options.names);
  arguments.read("start", options.start);
  arguments.read(options.effort, "steps");
  return options;
}

nb::object summary_of(const Variable& variable) {
  nb::dict quantiles;
  for (std::size_t i = 0; i < kQuantileLevels.size(); ++i) {
    quantiles[nb::float_(kQuantileLevels[i])] = variable.quantiles[i];
  }
  const auto& [mean, error, ess, rhat] = variable.estimate;
  return result_class("Variable")(
      mean, error, ess, rhat, "sd"_a = variable.sd, "quantiles"_a = quantiles,
      "tail_ess"_a = variable.tail_ess, "nested_rhat"_a = variable.nested_rhat,
      "heavy_tail"_a = variable.has_heavy_tail, "converged"_a = variable.converged);
}

nb::object run_mh(nb::kwargs given) {
  Arguments arguments(std::move(given));
  MhOptions options = read_density(arguments);
  std::string proposal = "adapted";
  arguments.read("proposal", proposal);
  options.proposal = naming("proposal ", [&] { return parse_proposal(proposal); });
  arguments.read("gibbs", options.by_coordinate);
  arguments.read("max_draws", options.max_draws);
  MhResult result = run_job(arguments, options, [](const auto& all) { return mh(all); });

  nb::dict variables;
  for (const Variable& variable : result.variables) {
    variables[nb::cast(variable.name)] = summary_of(variable);
  }
  const Shape shape{result.run.chains, result.draws_a_chain, std::ssize(result.variables)};
  return result_class("MhResult")(
      "draws"_a = array_of(std::move(result.draws), shape), "variables"_a = variables,
      "thinning"_a = result.thinning, "acceptance"_a = result.acceptance,
      "undefined"_a = result.undefined, "steps_per_ns"_a = result.steps_per_ns,
      "converged"_a = result.converged, "run"_a = object_of(result.run));
}

nb::object run_find_mode(nb::kwargs given) {
  Arguments arguments(std::move(given));
  MhOptions options = read_density(arguments);
  const Mode mode = run_job(arguments, options, [](const auto& all) { return find_mode(all); });

  nb::dict point;
  for (std::size_t i = 0; i < mode.names.size(); ++i)
    point[nb::cast(mode.names[i])] = mode.point[i];
  return result_class("Mode")("point"_a = point, "log_density"_a = mode.log_density,
                              "converged"_a = mode.converged, "run"_a = object_of(mode.run));
}

}  // namespace

void bind_densities(nb::module_& core) {
  core.def("mh", run_mh);
  core.def("find_mode", run_find_mode);
}

}  // namespace heatbath::python
