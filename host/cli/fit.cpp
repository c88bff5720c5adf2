#include "heatbath/fit.hpp"

#include <fmt/ranges.h>

#include "cli/commands.hpp"
#include "cli/fit_page.hpp"
#include "cli/graph_files.hpp"
#include "cli/paths.hpp"
#include "cli/progress.hpp"
#include "cli/results.hpp"
#include "cli/run_options.hpp"
#include "heatbath/model_file.hpp"
#include "heatbath/npy.hpp"

namespace heatbath::cli {
namespace {

namespace fs = std::filesystem;

const std::vector<std::pair<std::string, FitMethod>> kMethods{{"auto", FitMethod::automatic},
                                                              {"pseudo", FitMethod::pseudo},
                                                              {"exact", FitMethod::exact},
                                                              {"chains", FitMethod::chains}};

struct Arguments {
  fs::path samples;
  fs::path structure;
  fs::path output;
  std::optional<fs::path> page;
  FitOptions options;
  bool json = false;
};

Samples read_samples(const fs::path& path, const FactorGraph& structure) {
  return parse_file(path, [&](std::string_view bytes) {
    if (extension_of(path) == ".npy") return Samples::of(decode_npy(bytes).view(), structure);
    return Samples::parse(bytes, structure);
  });
}

ModelFormat format_for(const fs::path& path, const FactorGraph& structure) {
  const std::string extension = extension_of(path);
  if (extension == ".qubo") return ModelFormat::qbsolv;
  if (extension == ".coo") return ModelFormat::coo;
  return extension == ".uai" || !structure.quadratic() ? ModelFormat::uai : ModelFormat::coo;
}

void add_findings(Report& report, const Samples& samples, const Fitted& fitted) {
  const std::string& method = kMethods[static_cast<int>(fitted.method)].first;
  const std::size_t size = samples.states.front().size();
  report["method"] = method;
  report["samples"] = size;
  report["distinct_samples"] = fitted.distinct_samples;
  report["weights"] = fitted.weights;
  report["unseen_entries"] = fitted.unseen_entries;
  report["log_pseudo_likelihood"] = fitted.log_pseudo_likelihood;
  report["notes"] = samples.notes;
  report.line("method", method);
  report.line("samples", fmt::format("{}, {} of them distinct", size, fitted.distinct_samples));
  report.line("weights", fitted.model.quadratic()
                             ? std::to_string(fitted.weights)
                             : fmt::format("{}, {} of them in no sample", fitted.weights,
                                           fitted.unseen_entries));
  report.line("log pseudo", fmt::format("{:.6f} a sample", fitted.log_pseudo_likelihood));
  if (fitted.mismatch) {
    report["mismatch"] = *fitted.mismatch;
    report["chains"] = fitted.run.chains;
    report["warmup"] = fitted.run.warmup;
    report["sweeps"] = fitted.run.sweeps;
    report["rungs"] = fitted.rungs;
    report.line("chains", fmt::format("{} x {} sweeps{}", fitted.run.chains, fitted.run.sweeps,
                                      fitted.rungs > 1
                                          ? fmt::format(", each at {} temperatures", fitted.rungs)
                                          : ""));
    report.line("mismatch", fmt::format("{:.2f} standard errors at the worst", *fitted.mismatch));
  }
  if (fitted.log_likelihood) {
    report["log_likelihood"] = *fitted.log_likelihood;
    report.line("log p", fmt::format("{:.6f} a sample", *fitted.log_likelihood));
  }
}

std::string doubt_about(const Fitted& fitted) {
  if (fitted.run.ending == Ending::time_limit)
    return "the fit has not converged; raise --time-limit";
  if (fitted.mismatch) {
    return fmt::format(
        "fresh chains on the fitted model miss the samples by {:.3g} standard errors; run again "
        "with more --sweeps, or with --method exact",
        *fitted.mismatch);
  }
  if (!fitted.tied.empty()) {
    return fmt::format(
        "variables {} change only together in the samples, and the pseudo-likelihood cannot weigh "
        "such states; try --method exact or --method chains",
        fmt::join(fitted.tied, ", "));
  }
  return "the fit has not converged; try a greater --penalty";
}

Status run(const Arguments& arguments) {
  const FactorGraph structure = parse_file(arguments.structure, FactorGraph::parse);
  std::vector<NamedPath> paths{{"the samples", arguments.samples},
                               {"--structure", arguments.structure}};
  check_output({"--output", arguments.output}, {}, paths);
  check_page(arguments.page, paths);
  const ModelFormat format = format_for(arguments.output, structure);
  check_model_format(structure, format);
  const Samples samples = read_samples(arguments.samples, structure);
  for (const std::string& note : samples.notes) warn(note);
  defer_interrupts();
  const Fitted fitted = with_progress("fitting", arguments.options, [&](const auto& with_bar) {
    return fit(structure, samples, with_bar);
  });

  Results report;
  add_findings(report, samples, fitted);
  report["penalty"] = arguments.options.penalty;
  if (!fitted.converged) report.add_doubt(doubt_about(fitted));
  Page page("A model fitted to samples");
  page.table(report.table(arguments.samples.filename().string()));
  report.add_run(fitted.run);
  report.add_file("output", arguments.output, model_file(fitted.model, format));
  if (arguments.page) {
    add_model(page, fitted.model, samples);
    report.add_page(*arguments.page, std::move(page), fitted.run);
  }
  return report.deliver(arguments.json);
}

}  // namespace

void add_fit(Command& program) {
  Command command = program.subcommand(
      "fit", "Learns a model's potentials from samples.",
      "heatbath fit samples.csv --structure data/models/six.uai --output fitted.uai");
  const auto arguments = std::make_shared<Arguments>();
  FitOptions& options = arguments->options;
  command.path("SAMPLES", arguments->samples, "A .csv or .npy of states from 0, one row a sample");
  command.path("--structure", arguments->structure,
               "A model, of which only the scopes or edges are used");
  command.path("--output", arguments->output, "Write the fitted model (.uai, .coo, .qubo)");
  for (const char* name : {"--structure", "--output"}) command.require(name);
  command.choice("--method", options.method, kMethods,
                 "Pseudo-likelihood, or likelihood by elimination or by persistent chains "
                 "(default: the likelihood where it is cheap)");
  command.positive(
      "--penalty", options.penalty,
      fmt::format("Times half the square of each weight (default: {})", options.penalty));
  command.path("--report", arguments->page, "Write a page of the graph and its weights (.html)");
  add_effort_options(command, options.effort);
  add_run_options(command, options.run);
  add_json_flag(command, arguments->json);
  command.action([arguments] { return run(*arguments); });
}

}  // namespace heatbath::cli
