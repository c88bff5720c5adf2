#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace heatbath {

class ProcessGroup;

enum class Device { automatic, cpu, cuda };

/// Where and how any job runs. Only `seed` changes the result, unless the run is cut short.
struct RunOptions {
  std::optional<std::uint64_t> seed;  ///< A fresh one is drawn when empty.
  Device device = Device::automatic;
  std::optional<int> threads;        ///< CPU threads; by default those the process may use.
  std::optional<std::string> simd;   ///< One of instruction_sets(); by default the first.
  std::optional<double> time_limit;  ///< Seconds, after which the result so far is returned.

  /// A file that ising(), potts(), best_labelling(), mh() and infer() save their state in, and
  /// resume from if it exists. A time limit then only stops the run, and never shortens its plan.
  std::optional<std::string> checkpoint;
  double checkpoint_every = 300;  ///< Seconds from one save to the next.

  /// The cudaStream_t for all work on the GPU, which comes after what is already queued there and
  /// has ended when the call returns. By default it is the calling thread's own stream.
  void* cuda_stream = nullptr;

  /// The processes that share one of those jobs; by default this one works alone. Only the first
  /// gets a lattice's state, marginals or best labels.
  ProcessGroup* processes = nullptr;

  /// Called between sweeps with the share done, from 0 to 1. Returning false ends the run.
  std::function<bool(double)> progress;
};

/// How much to sample. Each model has defaults of its own.
struct Effort {
  std::optional<int> chains;
  std::optional<int> warmup;  ///< Sweeps that are discarded.
  std::optional<int> sweeps;  ///< Sweeps after the warm-up.
};

enum class Ending { finished, time_limit, cancelled };

/// What a run did.
struct RunReport {
  std::uint64_t seed = 0;
  std::string device;    ///< "cpu" or "cuda"
  std::string hardware;  ///< For people: "avx2, 8 threads", or the GPU's name.
  double seconds = 0;
  int chains = 0;
  int warmup = 0;  ///< Sweeps done, which is fewer than asked for if the run was cut short.
  int sweeps = 0;
  Ending ending = Ending::finished;
  bool resumed = false;    ///< From a checkpoint. The sweeps are then of all runs, the seconds not.
  bool resumable = false;  ///< It ended early, and the same call would go on from its checkpoint.

  /// Whether it ended wherever it was. A time limit with no checkpoint shortens the plan instead.
  [[nodiscard]] bool was_stopped() const { return resumable || ending == Ending::cancelled; }
};

/// The instruction sets that this CPU can run, fastest first: "avx512", "avx2", "neon", "scalar".
std::vector<std::string> instruction_sets();

}  // namespace heatbath
