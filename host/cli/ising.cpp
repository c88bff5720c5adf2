#include "heatbath/ising.hpp"

#include <algorithm>

#include "cli/commands.hpp"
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

std::string encode_spins(const std::filesystem::path& path, const std::vector<std::int8_t>& spins,
                         std::span<const std::int64_t> shape) {
  if (extension_of(path) == ".npy") return encode_npy(spins, shape);
  std::vector<float> levels(spins.size());
  std::ranges::transform(spins, levels.begin(), [](int spin) { return spin > 0 ? 255 : 0; });
  return encode_grey(std::move(levels), shape);
}

Status run(Arguments& arguments) {
  IsingOptions& options = arguments.options;
  NpyArray couplings;
  if (arguments.couplings) {
    couplings = read_npy(*arguments.couplings);
    options.couplings = couplings.view();
  }
  defer_interrupts();
  std::vector<NamedPath> paths{{"--couplings", arguments.couplings}};
  prepare_outputs(arguments.outputs, options, paths);
  const IsingResult result =
      with_progress("sampling", options, [](const auto& with_bar) { return ising(with_bar); });
  if (!reports(options.run)) return Status::done;

  LatticeReport report("Ising lattice", options.shape, arguments.outputs);
  report.add_sampling(result, 2);
  if (const auto& path = arguments.outputs.state) {
    report.summary().add_file("state", *path, encode_spins(*path, result.state, options.shape));
  }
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
