#include "heatbath/infer.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "cli/commands.hpp"
#include "cli/graph_files.hpp"
#include "cli/paths.hpp"
#include "cli/progress.hpp"
#include "cli/run_options.hpp"

namespace heatbath::cli {
namespace {

constexpr std::size_t kMostShown = 30;

struct Arguments {
  std::filesystem::path model;
  std::optional<std::filesystem::path> evidence;
  std::optional<std::filesystem::path> output;
  InferOptions options;
  bool json = false;
};

/// Each of these three adds to the report, and returns the UAI result file.
std::string add_normaliser(Report& report, const Inference& result) {
  report["log10_z"] = result.log10_z;
  report.line("log10 Z", fmt::format("{:.9g}", result.log10_z));
  return fmt::format("PR\n{}\n", result.log10_z);
}

std::string add_marginals(Report& report, const Inference& result) {
  add_normaliser(report, result);
  const Lists<double>& marginals = result.marginals;
  report["marginals"] = as_json(marginals);
  std::string text = fmt::format("MAR\n{}", marginals.size());
  for (std::size_t v = 0; v < marginals.size(); ++v) {
    text += fmt::format(" {} {}", marginals[v].size(), fmt::join(marginals[v], " "));
    if (v >= kMostShown) continue;
    const auto shown = marginals[v].first(std::min(marginals[v].size(), kMostShown));
    report.line(fmt::format("variable {}", v),
                fmt::format("{:.6f}{}", fmt::join(shown, " "),
                            shown.size() < marginals[v].size() ? " ..." : ""));
  }
  if (marginals.size() > kMostShown) report.line("...", "--json and --output have the rest");
  return text += '\n';
}

std::string add_assignment(Report& report, const FactorGraph& model, const Inference& result) {
  const std::vector<int>& states = result.assignment;
  report["assignment"] = states;
  report["log10_weight"] = result.log10_weight;
  const auto shown = std::span(states).first(std::min(states.size(), kMostShown));
  report.line("assignment", fmt::format("{}{}", fmt::join(shown, " "),
                                        shown.size() < states.size() ? " ..." : ""));
  report.line("log10 weight", fmt::format("{:.9g}", result.log10_weight));
  if (model.quadratic() && model.quadratic()->max_cut) {
    double cut = 0;
    for (const auto& [u, v, weight] : model.quadratic()->edges)
      cut += states[u] != states[v] ? weight : 0;
    report["cut"] = cut;
    report.line("cut", fmt::format("{}", cut));
  }
  return fmt::format("MPE\n{} {}\n", states.size(), fmt::join(states, " "));
}

Status run(Arguments& arguments) {
  InferOptions& options = arguments.options;
  const FactorGraph model = parse_file(arguments.model, FactorGraph::parse);
  if (arguments.evidence) {
    options.evidence = parse_file(
        *arguments.evidence, [&](std::string_view text) { return model.parse_evidence(text); });
  }
  std::vector<NamedPath> paths{{"the model", arguments.model}, {"--evidence", arguments.evidence}};
  check_output({"--output", arguments.output}, {}, paths);
  const Inference result = infer(model, options);

  Report report;
  report["method"] = "exact";
  report["converged"] = true;
  report.line("method", "exact");
  std::string text;
  if (options.task == Task::marginals) text = add_marginals(report, result);
  if (options.task == Task::normaliser) text = add_normaliser(report, result);
  if (options.task == Task::best) text = add_assignment(report, model, result);
  report["seconds"] = result.seconds;
  if (arguments.output) {
    defer_interrupts();
    write_files(std::array{FileContents{*arguments.output, std::move(text)}});
    report["output"] = arguments.output->string();
    report.line("output", arguments.output->string());
  }
  report.print(arguments.json);
  return Status::done;
}

}  // namespace

void add_infer(Command& program) {
  Command command =
      program.subcommand("infer", "Gives a model's exact marginals, normaliser or best assignment.",
                         "heatbath infer data/models/six.uai --evidence data/models/six.uai.evid");
  const auto arguments = std::make_shared<Arguments>();
  command.path("MODEL", arguments->model, "A UAI, dimod COO, qbsolv or Gset file");
  command.path("--evidence", arguments->evidence, "The known states, as a UAI evidence file");
  command.choice<Task>("--task", arguments->options.task,
                       {{"mar", Task::marginals}, {"pr", Task::normaliser}, {"map", Task::best}},
                       "Marginals (the default), log10 Z, or the best assignment");
  command.number("--beta", arguments->options.beta, "The power of every weight (default: 1)");
  command.path("--output", arguments->output, "Write the result in the UAI format");
  add_json_flag(command, arguments->json);
  command.action([arguments] { return run(*arguments); });
}

}  // namespace heatbath::cli
