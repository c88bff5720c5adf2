#pragma once

#include <span>
#include <utility>

#include "heatbath/fit.hpp"

namespace heatbath {

/// Collects Samples from the numbers that stand for their states.
class SampleList {
 public:
  explicit SampleList(const FactorGraph& structure);

  /// Whether add() could take this, were it the first value.
  [[nodiscard]] bool allows(int variable, double value) const;

  /// Throws InputError, which names the variable, unless the value is one of its states.
  void add(int variable, double value);

  /// Throws InputError if there are none.
  [[nodiscard]] Samples finish() &&;

 private:
  std::span<const int> cardinalities_;
  Samples samples_;
  bool has_indices_ = false;  ///< A value has been neither -1 nor +1.
};

}  // namespace heatbath
