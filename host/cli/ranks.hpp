#pragma once

// The program under mpirun or srun.

#include <memory>
#include <set>
#include <string>
#include <string_view>

#include "cli/command.hpp"
#include "heatbath/npy.hpp"
#include "heatbath/process_group.hpp"
#include "heatbath/run.hpp"

namespace heatbath::cli {

/// The processes that the launcher started.
class Ranks : public ProcessGroup {
 public:
  /// Ends them all at once.
  virtual void abort(Status status) = 0;
};

/// Null for a process that is alone. Only one that a launcher started starts MPI.
std::unique_ptr<Ranks> join_ranks();

/// What join_ranks() starts it with. A build with no MPI says so and exits.
std::unique_ptr<Ranks> start_mpi();

/// As Command::main(), for which only the first rank prints. It refuses any command that is not
/// `shared`, and a failure on any rank ends them all.
int run_on_ranks(Ranks& ranks, Command& program, const std::set<std::string>& shared, int argc,
                 const char* const* argv);

/// Throws InputError for a command or an option that needs one process.
[[noreturn]] void refuse_ranks(std::string_view what);

/// Whether this is the process that writes a run's files and prints its result.
inline bool reports(const RunOptions& run) {
  return run.processes == nullptr || run.processes->is_first();
}

/// A rank keeps only its own part of an array over the sites, so it makes no copy of the whole.
inline NpyAccess access_for(const RunOptions& run) {
  return run.processes == nullptr ? NpyAccess::read : NpyAccess::map;
}

}  // namespace heatbath::cli
