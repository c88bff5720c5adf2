#include "heatbath/ising.hpp"

#include "cli/commands.hpp"
#include "cli/lattice_file.hpp"
#include "cli/lattice_report.hpp"
#include "cli/progress.hpp"
#include "cli/ranks.hpp"
#include "heatbath/npy.hpp"

namespace heatbath::cli {
namespace {

struct Arguments {
  IsingOptions options;
  std::optional<std::filesystem::path> couplings;
  LatticeOutputs outputs;
};

Status run(Arguments& arguments) {
  IsingOptions& options = arguments.options;
  OpenNpy couplings;
  if (arguments.couplings) {
    couplings = open_npy(*arguments.couplings, access_for(options.run));
    options.couplings = couplings.view;
  }
  defer_interrupts();
  std::vector<NamedPath> paths{{"--couplings", arguments.couplings}};
  prepare_outputs(arguments.outputs, options, paths);
  std::optional<LatticeFile> state;
  if (const auto& path = arguments.outputs.state) {
    options.state_sink = state.emplace(*path, options.shape).sink<std::int8_t>();
  }
  const IsingResult result =
      with_progress("sampling", options, [](const auto& with_bar) { return ising(with_bar); });
  if (!reports(options.run)) return Status::done;

  LatticeReport report("Ising lattice", options.shape, arguments.outputs);
  report.add_sampling(result, 2);
  if (state) state->add_to(report.summary(), "state");
  return report.finish(result.run);
}

}  // namespace

void add_ising(Command& program, ProcessGroup* processes) {
  Command command = program.subcommand("ising", "Samples an Ising lattice in 1 to 3 dimensions.",
                                       "heatbath ising --shape 64x64 --beta 0.3,0.4,0.5");
  const auto arguments = std::make_shared<Arguments>();
  IsingOptions& options = arguments->options;
  options.run.processes = processes;
  command.shape("--shape", options.shape, "The length of each axis");
  command.require("--shape");
  command.number("--field", options.field, "The external field h (default: 0)");
  command.option("--couplings", "ferromagnet|glass|FILE.npy",
                 "J = 1 (the default), +1 and -1 at random, or J[site, axis] to the next site",
                 [&given = *arguments](const std::string& text) {
                   if (text == "glass") {
                     given.options.couplings = Couplings::glass;
                   } else if (text != "ferromagnet") {
                     given.couplings = file_named(text, "ferromagnet, glass or a .npy file");
                   }
                 });
  add_lattice_options(command, options, arguments->outputs);
  command.action([arguments] { return run(*arguments); });
}

}  // namespace heatbath::cli
