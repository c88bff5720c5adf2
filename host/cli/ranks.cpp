#include "cli/ranks.hpp"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <tuple>

#include "cli/progress.hpp"
#include "heatbath/error.hpp"

namespace heatbath::cli {

std::unique_ptr<Ranks> join_ranks() {
  // Both mpirun and srun --mpi=pmix set it.
  if (std::getenv("PMIX_RANK") == nullptr) return nullptr;
  // A launcher lets MPI start only once, and a task that is alone may run several commands.
  const char* size = std::getenv("OMPI_COMM_WORLD_SIZE");
  if (size == nullptr) size = std::getenv("SLURM_STEP_NUM_TASKS");
  if (size != nullptr && std::string_view(size) == "1") return nullptr;
  std::unique_ptr<Ranks> ranks = start_mpi();
  return ranks->has_several() ? std::move(ranks) : nullptr;
}

int run_on_ranks(Ranks& ranks, Command& program, const std::set<std::string>& shared, int argc,
                 const char* const* argv) {
  if (!ranks.is_first()) std::ignore = std::freopen("/dev/null", "w", stdout);
  program.before_action([&](const std::string& command) {
    if (!shared.contains(command)) refuse_ranks("'" + command + "'");
  });
  return program.main(argc, argv, [&](Status status, const std::string& message) {
    exit_on_interrupts();
    // Most failures are every rank's, and then the first ends the others before they repeat it.
    constexpr unsigned kSecondsForTheFirst = 3;
    if (!ranks.is_first()) sleep(kSecondsForTheFirst);
    std::fprintf(stderr, "heatbath: rank %d: %s\n", ranks.place().rank, message.c_str());
    ranks.abort(status);
  });
}

void refuse_ranks(std::string_view what) {
  throw InputError(std::string(what) + " cannot be shared among ranks; run it in one process");
}

}  // namespace heatbath::cli
