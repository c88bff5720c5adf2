#pragma once

#include "host/infer/methods.hpp"
#include "host/infer/path.hpp"

namespace heatbath {

/// Takes a field's sums as the mean energies at its betas.
Path measured_path(GraphField& field);

/// The most betas that could be of use, which is 1 if tempering is not needed or cannot work.
int most_rungs(const Chainwork& work);

/// Adapts a field's betas during the warm-up.
class Ladder {
 public:
  Ladder(const Chainwork& work, GraphField& field, int most_rungs)
      : work_(work), field_(field), most_rungs_(most_rungs) {}

  /// With a few, from where single sites are sure to mix.
  void start();

  /// Spaces the betas evenly along the path that the field's sums of energies show. If that takes
  /// far too many, only beta 1 is left; sums that are not yet reliable get the benefit of the
  /// doubt.
  void fit(bool is_reliable);

  /// A round trip's cost grows with the square of the rungs. So this runs the rungs apart for a
  /// while, and drops the hottest of those that mix quickly alone. Returns the sweeps that it took.
  int trim();

 private:
  [[nodiscard]] int rungs() const { return static_cast<int>(field_.betas().size()); }

  const Chainwork& work_;
  GraphField& field_;
  int most_rungs_;
};

}  // namespace heatbath
