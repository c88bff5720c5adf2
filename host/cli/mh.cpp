#include "heatbath/mh.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/commands.hpp"
#include "cli/estimates.hpp"
#include "cli/mh_files.hpp"
#include "cli/paths.hpp"
#include "cli/progress.hpp"
#include "cli/ranks.hpp"
#include "cli/results.hpp"
#include "cli/run_options.hpp"
#include "heatbath/error.hpp"
#include "heatbath/option_text.hpp"

namespace heatbath::cli {
namespace {

struct Arguments {
  MhOptions options;
  int densities = 0;
  std::string title;
  std::optional<std::filesystem::path> output;
  std::optional<std::filesystem::path> page;
  bool finds_mode = false;
  bool json = false;
};

Json add_variable(Report& report, const Variable& variable) {
  Json fields{{"name", variable.name}};
  fields.update(json_of(variable.estimate));
  fields["sd"] = variable.sd;
  for (std::size_t i = 0; i < kQuantileLevels.size(); ++i) {
    fields["quantiles"][fmt::format("{}", kQuantileLevels[i])] = variable.quantiles[i];
  }
  fields["tail_ess"] = variable.tail_ess;
  fields["nested_rhat"] = variable.nested_rhat;
  fields["heavy_tail"] = variable.has_heavy_tail;
  fields["converged"] = variable.converged;

  const VariableText text = text_of(variable);
  report.line(variable.name + " ", fmt::format("mean {}, sd {}", text.mean, text.sd));
  report.line("  quantiles",
              fmt::format("{} (5, 25, 50, 75, 95%)", fmt::join(text.quantiles, "  ")));
  report.line("  chains", fmt::format("ESS {}, in the tails {}; R-hat {}, nested {}", text.ess,
                                      text.tail_ess, text.rhat, text.nested_rhat));
  return fields;
}

void add_doubt_about(Results& report, const MhResult& result, const MhOptions& options) {
  std::vector<std::string> names;
  bool are_apart = false;
  bool spans_scales = options.proposal.kind == Proposal::Kind::adapted;
  for (const Variable& variable : result.variables) {
    if (!variable.converged) names.push_back(variable.name);
    spans_scales &= variable.quantiles[0] > 0 &&
                    (variable.converged || variable.quantiles[4] > 1000 * variable.quantiles[0]);
    are_apart |= !variable.converged && variable.estimate.rhat > 1.2 && result.draws_a_chain > 100;
  }
  if (names.empty()) return;
  std::string advice = "run again with more --steps";
  if (result.run.ending == Ending::time_limit) advice = "raise --time-limit, or use fewer --chains";
  if (options.proposal.kind != Proposal::Kind::adapted) advice += ", or without --proposal";
  if (spans_scales) {
    advice += ", or with --proposal log-normal:4, since it spans many scales";
  } else if (are_apart) {
    advice += "; if --report shows them in separate modes, give a --proposal wide enough to cross";
  }
  report.add_doubt(fmt::format("the chains do not agree on {}", fmt::join(names, ", ")), advice);
}

void add_effort(Report& report, const RunReport& run) {
  report["chains"] = run.chains;
  report["warmup"] = run.warmup;
  report["steps"] = run.sweeps;
  report.add_run(run);
}

Status anneal(const Arguments& arguments) {
  if (arguments.output || arguments.page ||
      arguments.options.proposal.kind != Proposal::Kind::adapted) {
    throw InputError(
        "--mode makes no draws and adapts its steps, so it takes no --output, --report or "
        "--proposal");
  }
  const Mode mode = with_progress("annealing", arguments.options,
                                  [](const auto& with_bar) { return find_mode(with_bar); });
  Results report;
  for (std::size_t i = 0; i < mode.names.size(); ++i) {
    report["mode"][mode.names[i]] = mode.point[i];
    report.line(mode.names[i] + " ", fmt::format("{:.12g}", mode.point[i]));
  }
  report["log_density"] = mode.log_density;
  report.line("log density", fmt::format("{:.12g}", mode.log_density));
  add_effort(report, mode.run);
  if (!mode.converged)
    report.add_doubt("the density was still rising; it may have no peak, or need more --steps");
  return report.deliver(arguments.json);
}

Status run(const Arguments& arguments) {
  if (arguments.densities != 1) throw InputError("give one of --target and --log-density");
  defer_interrupts();
  std::vector<NamedPath> paths;
  check_checkpoint(arguments.options.run, paths);
  if (arguments.finds_mode && arguments.options.run.processes != nullptr) refuse_ranks("--mode");
  if (arguments.finds_mode) return anneal(arguments);
  check_output({"--output", arguments.output}, {".npy", ".csv"}, paths);
  check_page(arguments.page, paths);
  const MhResult result = with_progress("sampling", arguments.options,
                                        [](const auto& with_bar) { return mh(with_bar); });
  if (!reports(arguments.options.run)) return Status::done;

  Results report;
  for (const Variable& variable : result.variables)
    report["variables"].push_back(add_variable(report, variable));
  report["acceptance"] = result.acceptance;
  report["undefined"] = result.undefined;
  report["draws"] = result.draws_a_chain;
  report["thinning"] = result.thinning;
  report["steps_per_ns"] = result.steps_per_ns;
  for (const auto& [label, text] : run_lines(result)) report.line(label, text);
  add_effort(report, result.run);
  add_doubt_about(report, result, arguments.options);
  if (const auto& path = arguments.output)
    report.add_file("output", *path, encode_draws(*path, result));
  if (const auto& path = arguments.page)
    report.add_page(*path, page_of(arguments.title, arguments.options, result), result.run);
  return report.deliver(arguments.json);
}

}  // namespace

void add_mh(Command& program, ProcessGroup* processes) {
  Command command =
      program.subcommand("mh", "Samples any density with Metropolis-Hastings chains.",
                         "heatbath mh --target rayleigh:4 --proposal chi-square\n"
                         "  heatbath mh --log-density '-x^2/2 - (y - x^2)^2' --report banana.html");
  const auto arguments = std::make_shared<Arguments>();
  MhOptions& options = arguments->options;
  options.run.processes = processes;
  const auto set_density = [&given = *arguments](Density density, std::string title) {
    given.options.density = std::move(density);
    given.title = std::move(title);
    ++given.densities;
  };
  command.option(
      "--target", "NAME[:PARAMETERS]",
      "cauchy:LOCATION,SCALE, rayleigh:SIGMA, normal:MEAN,SD, correlated:RHO,VARIABLES or "
      "mixture:MEAN,SD,MEAN,SD,WEIGHT",
      [=](const std::string& text) { set_density(NamedDensity{text}, text); });
  command.option(
      "--log-density", "EXPRESSION", "Up to a constant, in up to 32 variables",
      [=](const std::string& text) { set_density(Expression{text}, "log density " + text); });
  command.words("--variables", options.names, "Their names and order (default: alphabetical)");
  command.option(
      "--proposal", "KIND",
      "adapted (the default), uniform:HALF_WIDTH, normal:SD, log-normal:SD or chi-square",
      [&options](const std::string& text) { options.proposal = parse_proposal(text); });
  command.flag("--gibbs", options.by_coordinate, "Update one variable at a time");
  command.numbers("--start", options.start, "Where every chain starts (default: dispersed)");
  command.flag("--mode", arguments->finds_mode, "Find the greatest density by annealing instead");
  command.whole("--chains", options.effort.chains, 1, "Independent chains (default: 2048)");
  command.whole("--warmup", options.effort.warmup, 0, "Steps to discard at the start");
  command.whole("--steps", options.effort.sweeps, 1, "Steps after the warm-up (default: 20000)");
  command.whole("--max-draws", options.max_draws, std::int64_t{1},
                "Thin to this many draws over all chains (default: up to 1048576)");
  command.path("--output", arguments->output, "Write the draws (.npy, .csv)");
  command.path("--report", arguments->page, "Write a page of traces and densities (.html)");
  add_run_options(command, options.run);
  add_checkpoint_options(command, options.run);
  add_json_flag(command, arguments->json);
  command.action([arguments] { return run(*arguments); });
}

}  // namespace heatbath::cli
