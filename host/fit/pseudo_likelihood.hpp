#pragma once

#include <span>
#include <vector>

#include "host/fit/conditional.hpp"
#include "kernels/cpu/thread_pool.hpp"

namespace heatbath {

/// Σ log p(x_v | the other variables), over variables and samples.
class PseudoLikelihood {
 public:
  /// `problem` and the rows must outlive this.
  PseudoLikelihood(const Problem& problem, const RowsView& rows, int threads);

  /// Its value, and its gradient in `gradient`. Neither depends on the threads.
  double operator()(std::span<const double> weights, std::span<double> gradient);

 private:
  const Problem& problem_;
  std::vector<Conditional> conditionals_;
  ThreadPool pool_;
};

/// A scope whose samples form two large groups that no change of one variable links, or none.
std::vector<int> tied_scope(const Problem& problem);

}  // namespace heatbath
