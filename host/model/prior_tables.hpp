#pragma once

#include <array>
#include <vector>

#include "heatbath/prior.hpp"
#include "kernels/jobs/cliques.hpp"
#include "kernels/jobs/links.hpp"
#include "kernels/jobs/matrix_table.hpp"

namespace heatbath {

/// A prior's matrices act on a window's orthonormal coefficients 1 to 15.
inline constexpr int kPriorOrder = clique::kPixels - 1;

/// The level of the white noise that training adds to each channel of the clean pictures. It bounds
/// the precision that flat areas teach, so that chains mix.
inline constexpr std::array<float, 3> kPriorGrains = {4, 3, 3};

/// The factor that makes a coefficient of clique::transform() orthonormal, with the sign that it
/// has in a mirror.
double coefficient_factor(int coefficient, int mirror);

/// Throws InputError unless the prior has the right sizes and defines a proper distribution.
void check_prior(const Prior& prior);

/// One of a checked prior's mixtures, in the forms that the kernels read.
struct PriorTables {
  explicit PriorTables(const Prior::Mixture& mixture);

  /// For grey, or for luma and for chroma.
  std::vector<MatrixTable> precisions;
  std::vector<clique::Forms> forms;
  std::vector<float> weights;
  link::Table links{};
};

}  // namespace heatbath
