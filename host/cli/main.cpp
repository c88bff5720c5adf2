#include <string>

#include "cli/commands.hpp"
#include "cli/progress.hpp"
#include "cli/ranks.hpp"
#include "heatbath/heatbath.hpp"

int main(int argc, char** argv) {
  heatbath::cli::exit_on_interrupts();
  const auto ranks = heatbath::cli::join_ranks();
  heatbath::cli::Command program("heatbath", "Samples Markov random fields on a GPU or CPU.",
                                 "heatbath denoise noisy.png clean.png");
  program.version("heatbath " + std::string(heatbath::version()));
  heatbath::cli::add_denoise(program);
  heatbath::cli::add_ising(program, ranks.get());
  heatbath::cli::add_potts(program, ranks.get());
  heatbath::cli::add_mh(program, ranks.get());
  heatbath::cli::add_infer(program, ranks.get());
  heatbath::cli::add_inspect(program);
  heatbath::cli::add_fit(program);
  heatbath::cli::add_train(program);
  if (!ranks) return program.main(argc, argv);
  return heatbath::cli::run_on_ranks(*ranks, program, {"ising", "potts", "mh", "infer"}, argc,
                                     argv);
}
