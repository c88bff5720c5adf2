#include "cli/commands.hpp"
#include "cli/graph_files.hpp"
#include "cli/infer_report.hpp"
#include "cli/paths.hpp"
#include "cli/progress.hpp"
#include "cli/ranks.hpp"
#include "cli/results.hpp"
#include "cli/run_options.hpp"

namespace heatbath::cli {
namespace {

constexpr int kUsualDraws = 1000;

struct Arguments {
  std::filesystem::path model;
  std::optional<QuadraticEnergy::Domain> vartype;
  std::optional<std::filesystem::path> evidence;
  std::optional<std::filesystem::path> output;
  std::optional<std::filesystem::path> samples;
  std::optional<std::filesystem::path> page;
  std::optional<int> draws;
  InferOptions options;
  bool no_tempering = false;
  bool json = false;
};

FactorGraph read_model(const Arguments& arguments) {
  FactorGraph model = parse_file(arguments.model, FactorGraph::parse);
  if (arguments.vartype && !model.set_domain(*arguments.vartype)) {
    throw InputError("--vartype is for a COO file that does not give its own");
  }
  return model;
}

Status run(Arguments& arguments) {
  InferOptions& options = arguments.options;
  options.tempering = !arguments.no_tempering;
  if (arguments.draws && !arguments.samples) throw InputError("--draws needs --samples");
  if (arguments.samples) options.samples = arguments.draws.value_or(kUsualDraws);
  std::vector<NamedPath> paths{{"the model", arguments.model}, {"--evidence", arguments.evidence}};
  check_output({"--output", arguments.output}, {}, paths);
  check_output({"--samples", arguments.samples}, {".npy", ".csv"}, paths);
  check_page(arguments.page, paths);
  check_checkpoint(options.run, paths);
  const FactorGraph model = read_model(arguments);
  if (arguments.evidence) {
    options.evidence = parse_file(
        *arguments.evidence, [&](std::string_view text) { return model.parse_evidence(text); });
  }
  defer_interrupts();
  const Inference result = with_progress(
      "inferring", options, [&](const InferOptions& shown) { return infer(model, shown); });
  if (!reports(options.run)) return Status::done;

  Results results;
  add_inference(results, model, result, arguments.json);
  if (result.doubt) {
    results.add_doubt(*result.doubt,
                      std::string("run again with a longer --time-limit or more --sweeps") +
                          (options.tempering ? "" : ", or with tempering"));
  }
  if (arguments.page) {
    Page page("Inference on a model");
    page.table(results.table(arguments.model.filename().string()));
    add_figures(page, model, result);
    results.add_page(*arguments.page, std::move(page), result.run);
  }
  if (arguments.output)
    results.add_file("output", *arguments.output, encode_result(options.task, result));
  if (arguments.samples) {
    if (std::ssize(result.samples) < options.samples) {
      results.add_notes(
          {fmt::format("the sweeps were enough for only {} samples", result.samples.size())});
    }
    results["draws"] = result.samples.size();
    results.line("draws", std::to_string(result.samples.size()));
    results.add_file("samples", *arguments.samples,
                     encode_samples(*arguments.samples, result.samples, model.variables()));
  }
  return results.deliver(arguments.json);
}

}  // namespace

void add_infer(Command& program, ProcessGroup* processes) {
  Command command = program.subcommand(
      "infer", "Gives a model's marginals, samples, normaliser or best assignment.",
      "heatbath infer data/models/six.uai --evidence data/models/six.uai.evid");
  const auto arguments = std::make_shared<Arguments>();
  InferOptions& options = arguments->options;
  options.run.processes = processes;
  command.path("MODEL", arguments->model, "A UAI, dimod COO, qbsolv or Gset file");
  command.choice<QuadraticEnergy::Domain>(
      "--vartype", arguments->vartype,
      {{"spin", QuadraticEnergy::Domain::spin}, {"binary", QuadraticEnergy::Domain::binary}},
      "What the states stand for, if a COO file does not say");
  command.path("--evidence", arguments->evidence, "The known states, as a UAI evidence file");
  command.choice<Task>("--task", options.task,
                       {{"mar", Task::marginals}, {"pr", Task::normaliser}, {"map", Task::best}},
                       "Marginals (the default), log10 Z, or the best assignment");
  command.number("--beta", options.beta, "The power of every weight (default: 1)");
  command.choice<Method>(
      "--method", options.method,
      {{"auto", Method::automatic}, {"gibbs", Method::gibbs}, {"exact", Method::exact}},
      "Sampling or elimination (default: exact where that is cheap)");
  command.positive("--tolerance", options.tolerance,
                   "Sample until this standard error (default: 0.002; for log10 Z, 0.01)");
  command.flag("--no-tempering", arguments->no_tempering, "Run plain chains, at beta alone");
  command.choice<bool>("--blocks", options.blocks, {{"on", true}, {"off", false}},
                       "Draw many variables at once (default: where they are tightly tied)");
  command.path("--output", arguments->output, "Write the result in the UAI format");
  command.path("--samples", arguments->samples, "Write samples, one a row (.npy or .csv)");
  command.whole("--draws", arguments->draws, 1, "How many samples (default: 1000)");
  command.path("--report", arguments->page, "Write a page that draws a small graph (.html)");
  add_effort_options(command, options.effort);
  add_run_options(command, options.run);
  add_checkpoint_options(command, options.run);
  add_json_flag(command, arguments->json);
  command.action([arguments] { return run(*arguments); });
}

}  // namespace heatbath::cli
