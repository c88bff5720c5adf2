#include "heatbath/potts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/lattice_file.hpp"
#include "cli/lattice_report.hpp"
#include "cli/progress.hpp"
#include "cli/ranks.hpp"
#include "heatbath/error.hpp"
#include "heatbath/npy.hpp"
#include "heatbath/option_text.hpp"

namespace heatbath::cli {
namespace {

namespace fs = std::filesystem;

struct Arguments {
  PottsOptions options;
  std::optional<fs::path> unary;
  std::optional<fs::path> table;
  std::optional<fs::path> marginals;
  std::optional<fs::path> map;
  LatticeOutputs outputs;
};

void set_pairwise(Arguments& arguments, const std::string& text) {
  if (const auto named = parse_pairwise(text)) {
    arguments.options.pairwise = *named;
  } else {
    arguments.table = file_named(text, "potts, linear:CAP, quadratic:CAP or a .npy file");
  }
}

void add_marginal_error(LatticeReport& report, const PottsResult& result) {
  const std::optional<double>& error = result.marginal_error;
  report.summary()["marginal_error"] = error ? Json(*error) : Json();
  report.summary().line("  error", error ? fmt::format("{:.2g} a site", *error) : "unknown");
  if (!result.marginals_converged) {
    report.summary().add_doubt(
        "the chains disagree on the marginals",
        "run again with more --sweeps, or with --tempering over a close list of betas");
  }
}

RunReport sample(const Arguments& arguments, PottsOptions options, LatticeReport& report) {
  std::optional<LatticeFile> marginals;
  if (arguments.marginals) {
    std::vector<std::int64_t> shape = options.shape;
    shape.push_back(options.unary ? options.unary->shape.back() : options.states.value_or(0));
    options.marginals_sink = marginals.emplace(*arguments.marginals, shape).sink<float>();
  }
  std::optional<LatticeFile> state;
  if (const auto& path = arguments.outputs.state) {
    options.state_sink = state.emplace(*path, options.shape).sink<std::uint8_t>();
  }
  const PottsResult result =
      with_progress("sampling", options, [](const auto& with_bar) { return potts(with_bar); });
  if (!reports(options.run)) return result.run;
  report.summary()["states"] = result.states;
  report.add_sampling(result, result.states);
  if (marginals) {
    marginals->add_to(report.summary(), "marginals");
    add_marginal_error(report, result);
  }
  if (state) state->add_to(report.summary(), "state");
  return result.run;
}

Labelling anneal(const fs::path& path, const PottsOptions& options, LatticeReport& report) {
  Labelling best = with_progress("annealing", options,
                                 [](const auto& with_bar) { return best_labelling(with_bar); });
  if (!reports(options.run)) return best;
  if (best.doubt) report.summary().add_doubt(*best.doubt);
  report.summary()["states"] = best.states;
  report.summary()["map_cost"] = best.cost;
  report.summary().line("annealing",
                        fmt::format("{} x {} sweeps, at {:.3g} updates/ns", best.run.chains,
                                    best.run.sweeps, best.updates_per_ns));
  report.summary().line("least cost", fmt::format("{:.9g}", best.cost));
  LatticeFile map(path, best.shape);
  map.sink<std::uint8_t>()(best.labels);
  map.add_to(report.summary(), "map");
  report.add_picture(best.corner, best.states,
                     fmt::format("The best labelling found, of cost {:.9g}", best.cost));
  return best;
}

/// Sampling has half of any time limit, and annealing what is left, with the same seed.
RunReport sample_and_anneal(const Arguments& arguments, LatticeReport& report) {
  PottsOptions options = arguments.options;
  if (options.run.checkpoint) {
    throw InputError(
        "a --checkpoint is of sampling or of annealing; run --map in a command of its own");
  }
  check_best_labelling(options);
  const std::optional<double> limit = options.run.time_limit;
  if (limit) options.run.time_limit = *limit / 2;
  RunReport run = sample(arguments, options, report);
  if (run.ending == Ending::cancelled) {
    if (reports(options.run)) warn("--map was not written, since the annealing had not begun");
    return run;
  }
  options.run.seed = run.seed;
  if (limit) options.run.time_limit = std::max(*limit - run.seconds, *limit / 2);
  const RunReport annealing = anneal(*arguments.map, options, report).run;
  run.seconds += annealing.seconds;
  run.ending = std::max(run.ending, annealing.ending);
  return run;
}

RunReport anneal_alone(const Arguments& arguments, LatticeReport& report) {
  const PottsOptions& options = arguments.options;
  if (options.tempering || options.algorithm != Algorithm::gibbs) {
    throw InputError("--tempering and --algorithm are for sampling, and --map alone only anneals");
  }
  const Labelling best = anneal(*arguments.map, options, report);
  report.summary()["beta"] = options.betas.front();
  report.summary()["chains"] = best.run.chains;
  report.summary()["sweeps"] = best.run.sweeps;
  report.summary()["updates_per_ns"] = best.updates_per_ns;
  return best.run;
}

bool samples_too(const Arguments& arguments) {
  return arguments.marginals || arguments.outputs.state || arguments.options.betas.size() > 1;
}

RunReport do_all(const Arguments& arguments, LatticeReport& report) {
  if (!arguments.map) return sample(arguments, arguments.options, report);
  return samples_too(arguments) ? sample_and_anneal(arguments, report)
                                : anneal_alone(arguments, report);
}

Status run(Arguments& arguments) {
  PottsOptions& options = arguments.options;
  // Annealing after sampling, and merging its results, need costs long after the file may change.
  const bool needs_them_later = arguments.map && (reports(options.run) || samples_too(arguments));
  const NpyAccess access = needs_them_later ? NpyAccess::read : access_for(options.run);
  OpenNpy unary;
  NpyArray table;
  if (arguments.unary) options.unary = (unary = open_npy(*arguments.unary, access)).view;
  if (arguments.table) options.pairwise = (table = read_npy(*arguments.table)).view();
  options.shape = shape_of(options);

  defer_interrupts();
  std::vector<NamedPath> paths{{"--unary", arguments.unary}, {"--pairwise", arguments.table}};
  prepare_outputs(arguments.outputs, options, paths);
  check_output({"--marginals", arguments.marginals}, {".npy"}, paths);
  check_lattice_file({"--map", arguments.map}, options.shape, paths);
  options.keep_marginals = arguments.marginals.has_value();

  LatticeReport report("Lattice of labels", options.shape, arguments.outputs);
  const RunReport done = do_all(arguments, report);
  return reports(options.run) ? report.finish(done) : Status::done;
}

}  // namespace

void add_potts(Command& program, ProcessGroup* processes) {
  Command command = program.subcommand(
      "potts", "Samples a lattice of 2 to 256 labels, or finds its best labelling.",
      "heatbath potts --shape 64x64 --states 3 --beta 0.9,1.0,1.1\n"
      "  heatbath potts --unary costs.npy --beta 2 --map labels.npy");
  const auto arguments = std::make_shared<Arguments>();
  PottsOptions& options = arguments->options;
  options.run.processes = processes;
  command.shape("--shape", options.shape, "The length of each axis");
  command.whole("--states", options.states, 2, "The number of labels");
  command.path("--unary", arguments->unary,
               "In place of those two: each site's cost for each label, label last (.npy)");
  command.option("--pairwise", "potts|linear:CAP|quadratic:CAP|TABLE.npy",
                 "The cost of two labels side by side (default: potts, 1 where they differ)",
                 [&given = *arguments](const std::string& text) { set_pairwise(given, text); });
  command.whole("--neighbours", options.neighbours, 2,
                "4 (the default) or 8 for two axes, and 6 (the default) or 26 for three");
  command.path("--marginals", arguments->marginals, "Write each label's probabilities (.npy)");
  command.path("--map", arguments->map,
               "Write the best labelling that annealing finds (.npy, .png)");
  add_lattice_options(command, options, arguments->outputs);
  command.action([arguments] { return run(*arguments); });
}

}  // namespace heatbath::cli
