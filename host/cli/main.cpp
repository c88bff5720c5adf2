#include <string>

#include "cli/commands.hpp"
#include "cli/progress.hpp"
#include "heatbath/heatbath.hpp"

int main(int argc, char** argv) {
  heatbath::cli::exit_on_interrupts();
  heatbath::cli::Command program("heatbath", "Samples Markov random fields on a GPU or CPU.",
                                 "heatbath denoise noisy.png clean.png");
  program.version("heatbath " + std::string(heatbath::version()));
  heatbath::cli::add_denoise(program);
  heatbath::cli::add_ising(program);
  heatbath::cli::add_potts(program);
  heatbath::cli::add_mh(program);
  heatbath::cli::add_infer(program);
  heatbath::cli::add_inspect(program);
  heatbath::cli::add_fit(program);
  heatbath::cli::add_train(program);
  return program.main(argc, argv);
}
