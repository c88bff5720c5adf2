#pragma once

#include <span>
#include <vector>

namespace heatbath {

class Archive;

/// A way through the betas, measured in standard deviations of beta times the energy. Equal steps
/// along it make a ladder with equal swap rates, and the annealing with the least variance.
class Path {
 public:
  /// From the mean energies at rising betas. Since dE/dbeta = -variance, a step's length is about
  /// the root of its rise in beta times its fall in energy, whether or not the two ends overlap.
  Path(std::vector<double> betas, std::span<const double> energies);

  /// From `first` to `last`, in equal ratios, for when nothing has been measured.
  static Path geometric(double first, double last);

  [[nodiscard]] double length() const { return distances_.back(); }
  [[nodiscard]] double beta_at(double share) const;

  /// So many betas at equal distances, with both ends.
  [[nodiscard]] std::vector<double> ladder(int rungs) const;

  void describe(const Archive& archive);

 private:
  Path() = default;

  std::vector<double> betas_;
  std::vector<double> distances_{0};
};

}  // namespace heatbath
