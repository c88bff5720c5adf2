#include "cli/lattice_options.hpp"

#include "cli/lattice_file.hpp"
#include "cli/run_options.hpp"

namespace heatbath::cli {

void add_lattice_options(Command& command, LatticeOptions& options, LatticeOutputs& outputs) {
  command.numbers("--beta", options.betas, "The inverse temperature, or a list of them to scan");
  command.require("--beta");
  command.choice<Boundary>("--boundary", options.boundary,
                           {{"periodic", Boundary::periodic}, {"open", Boundary::open}},
                           "Default: periodic, or open with unary costs");
  command.choice<Algorithm>(
      "--algorithm", options.algorithm,
      {{"gibbs", Algorithm::gibbs}, {"swendsen-wang", Algorithm::swendsen_wang}},
      "Redraw single sites (the default), or a ferromagnet's clusters");
  command.flag("--tempering", options.tempering,
               "Let the lattices trade betas (parallel tempering)");
  command.choice<Start>("--start", options.start,
                        {{"random", Start::random}, {"ordered", Start::ordered}},
                        "Default: ordered for a plain ferromagnet, else random");
  command.whole("--measure-every", options.measure_every, 1, "Sweeps between measurements");
  command.path("--state", outputs.state, "Write the first chain's final state (.npy, .png)");
  add_effort_options(command, options.effort);
  add_run_options(command, options.run);
  add_checkpoint_options(command, options.run);
  command.path("--report", outputs.page, "Write a page of pictures, traces and curves (.html)");
  add_json_flag(command, outputs.json);
}

void prepare_outputs(const LatticeOutputs& outputs, LatticeOptions& options,
                     std::vector<NamedPath>& others) {
  check_lattice_file({"--state", outputs.state}, options.shape, others);
  check_page(outputs.page, others);
  check_checkpoint(options.run, others);
  options.keep_state = outputs.state.has_value();
  options.keep_corner = outputs.page.has_value();
}

}  // namespace heatbath::cli
