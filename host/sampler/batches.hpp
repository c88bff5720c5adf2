#pragma once

#include <algorithm>
#include <array>

namespace heatbath {

/// Deals the observed sweeps of a chain into two batches, whose disagreement shows the Monte Carlo
/// error. A short run is cut in half. A long one alternates, so that it can be stopped early.
class Batches {
 public:
  static constexpr int kCount = 2;

  /// Where an observed sweep goes.
  struct Place {
    int batch;
    int size;  ///< Of the batch, with this sweep in it.
  };

  explicit Batches(int planned_sweeps)
      : stretch_(std::clamp((planned_sweeps + 1) / kCount, 1, kLongestStretch)) {}

  Place add() {
    const int batch = total() / stretch_ % kCount;
    return {batch, ++sizes_[batch]};
  }

  /// The stretch is kept too, since a run that resumes may plan more sweeps.
  void describe(const auto& archive) {
    archive.count("stretch", stretch_, 1);
    archive.count("even", sizes_[0]);
    archive.count("odd", sizes_[1]);
  }

  [[nodiscard]] int size(int batch) const { return sizes_[batch]; }
  [[nodiscard]] int total() const { return sizes_[0] + sizes_[1]; }

 private:
  static constexpr int kLongestStretch = 128;

  int stretch_;
  std::array<int, kCount> sizes_{};
};

}  // namespace heatbath
