#pragma once

#include "host/infer/sample_store.hpp"
#include "host/infer/tempering.hpp"

namespace heatbath {

/// Samples marginals, a few sweeps at a time or all at once. See Sampler.
class MarginalChains {
 public:
  explicit MarginalChains(const Chainwork& work);

  int step(int sweeps);
  [[nodiscard]] Inference result() const;

 private:
  const Chainwork& work_;
  Tempering chains_;
  SampleStore store_;
  bool is_done_ = false;
};

}  // namespace heatbath
