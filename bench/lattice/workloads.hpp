#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "bench/lattice/xoshiro.hpp"
#include "heatbath/ising.hpp"
#include "heatbath/potts.hpp"

namespace heatbath::bench {

inline constexpr double kSpinBeta = 0.44;
inline constexpr double kLabelBeta = 1;

inline std::vector<float> unary_costs(std::int64_t count) { return uniform_values(count, 0, 4); }

/// Samplers whose updates are alike enough to compare.
enum class Family { spins, eight_labels, other };

/// The least that a rule asks of the hardware. Measurements are left out, but for marginals.
struct Demand {
  double philox_blocks;  ///< An update.
  double bytes_moved;    ///< An update, if no cache holds them.
  double bytes_held;     ///< In all.
};

struct AnnealingOptions : PottsOptions {};

/// A call of the public API. Empty couplings or unary costs stand for random ones, which are drawn
/// only when it is timed.
struct Workload {
  std::string name;
  std::variant<IsingOptions, PottsOptions, AnnealingOptions> options;

  [[nodiscard]] Family family() const;
  [[nodiscard]] Demand demand() const;

  /// Sweeps for about so many seconds. The set-up is not timed.
  [[nodiscard]] double updates_per_ns(const RunOptions& run, double seconds) const;
};

/// Between them they launch every lattice kernel, at sizes that suit the device.
std::vector<Workload> workloads(Device device);

}  // namespace heatbath::bench
