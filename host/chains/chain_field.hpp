#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "host/chains/target.hpp"
#include "kernels/backend.hpp"

namespace heatbath {

class Archive;
class ChainShare;

/// How chains propose. See StepChains.
struct Walk {
  /// Steps of these sizes, each variable apart.
  static Walk apart(Move move, std::span<const double> sizes, bool by_coordinate);

  Move move;
  bool by_coordinate;
  std::vector<double> factor;
  bool is_correlated;
};

/// Chains on a back end. Points are [chain][variable] here.
class ChainField {
 public:
  static double bytes(const Target& target, int chains);

  ChainField(Backend& backend, const Target& target, int chains, std::uint64_t seed);

  /// Chain c goes to point c % (the number of points).
  void place(std::span<const double> points);
  void set_walk(const Walk& walk);

  /// A job with no adaptation and no draws kept. Its steps add to counts() if they are `counted`.
  [[nodiscard]] ChainJob job(Stream stream, int first_step, int steps, bool counted = false) const;

  [[nodiscard]] int chains() const { return steps_.chains; }
  [[nodiscard]] std::vector<double> points() const { return read(0, target_.variables()); }
  [[nodiscard]] std::vector<double> log_densities() const {
    return read(steps_.state.log_density_row(), 1);
  }
  [[nodiscard]] StepCounts counts() const { return counts_.read()[1]; }

  /// Gives every process all the points, and returns the counts of all the chains. Only the first
  /// keeps those, so that the processes' counts still add up to them.
  StepCounts pool(const ChainShare& share);
  void clear_counts() { counts_.write(std::vector<StepCounts>(2)); }

  /// All but the walk's move, which the options fix.
  void describe(const Archive& archive);

 private:
  [[nodiscard]] std::vector<double> read(int first_row, int rows) const;

  Backend& backend_;
  const Target& target_;
  Buffer<double> state_;
  Buffer<double> factor_;
  Buffer<StepCounts> counts_;
  std::optional<Buffer<Program::Instruction>> instructions_;
  Program program_{};
  StepChains steps_;
};

/// The log densities of some points.
std::vector<double> evaluate(Backend& backend, const Target& target,
                             std::span<const double> points);

}  // namespace heatbath
