#pragma once

#include <array>

#include "heatbath/prior.hpp"
#include "kernels/jobs/cliques.hpp"
#include "kernels/jobs/matrix_table.hpp"

namespace heatbath {

/// A prior's matrices act on a window's orthonormal coefficients 1 to 15.
inline constexpr int kPriorOrder = clique::kPixels - 1;

/// The factor that makes a coefficient of clique::transform() orthonormal, with the sign that it
/// has in a mirror.
double coefficient_factor(int coefficient, int mirror);

/// Throws InputError unless the prior has the right sizes and defines a proper distribution.
void check_prior(const Prior& prior);

/// A prior in the forms that the kernels read.
struct PriorTables {
  explicit PriorTables(const Prior& prior);

  MatrixTable precisions{};
  clique::Mixture mixture{};
};

}  // namespace heatbath
