#pragma once

#include <cstdint>
#include <vector>

#include "host/chains/chain_field.hpp"

namespace heatbath {

/// A few chains that adapt freely, and so give no draws. They find where the density's mass is and
/// how to step through it, so that the chains that do give draws can keep to one proposal.
class Pilots {
 public:
  /// Takes each from `start`, or if that is empty from far and wide, to the mass nearest to it.
  /// Throws InputError for a bad start, or a density that does not fall away.
  Pilots(Backend& backend, const Target& target, int count, const std::vector<double>& start,
         std::uint64_t seed);

  /// A normal random walk that suits the density. Finding it also spreads the pilots along ridges.
  Walk tune(bool by_coordinate);

  /// So many steps of each kind on a power of the density, adapting all the while.
  void anneal(double coldness, int steps);

  /// What has been learned of how to step.
  struct Steps {
    std::vector<double> own_sizes;
    Walk together;
  };
  [[nodiscard]] Steps steps() const;

  /// Goes back to those steps, and moves to `point` the first pilot and any that is below `lowest`.
  void gather(const std::vector<double>& point, double lowest, const Steps& steps);

  /// The steps that suit each variable with the others held.
  [[nodiscard]] std::vector<double> axis_sizes() const;
  [[nodiscard]] bool see_a_long_tail() const;
  [[nodiscard]] const ChainField& field() const { return field_; }

 private:
  /// The multipliers of a step after a move and after a refusal.
  struct Gain {
    double growth;
    double shrinkage;
  };

  void scout();
  bool regroup();
  bool drop_hopeless();
  std::vector<bool> near_peaks();
  void walk_apart(const Gain& gain, int steps, double coldness = 1);
  void walk_together(int steps, double coldness, bool refits);
  ChainJob adapting(const Buffer<double>& sizes, const Gain& gain, int steps, double coldness);
  [[nodiscard]] ChainRows rows_of(const Buffer<double>& sizes) const;
  [[nodiscard]] std::vector<double> ones() const;
  [[nodiscard]] double median_size(const Buffer<double>& sizes, int variable) const;
  [[nodiscard]] std::vector<double> distances() const;

  Backend& backend_;
  const Target& target_;
  ChainField field_;
  Buffer<double> own_sizes_;  ///< Of each pilot's steps along each axis.
  Walk together_{};
  int steps_ = 0;
};

}  // namespace heatbath
