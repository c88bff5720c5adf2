// Takes the place of mpi_ranks.cpp in a build with no MPI.

#include <cstdio>
#include <cstdlib>

#include "cli/ranks.hpp"

namespace heatbath::cli {

std::unique_ptr<Ranks> start_mpi() {
  std::fputs("heatbath: this build has no MPI; start it without mpirun or srun\n", stderr);
  std::exit(static_cast<int>(Status::bad_input));
}

}  // namespace heatbath::cli
