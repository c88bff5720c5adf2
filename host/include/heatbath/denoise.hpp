#pragma once

#include <optional>

#include "heatbath/picture.hpp"
#include "heatbath/prior.hpp"
#include "heatbath/run.hpp"

namespace heatbath {

enum class DenoiseModel {
  automatic,  ///< `binary` for a picture of at most two colours, unless `sigma` or `prior` is set
  photo,      ///< Gaussian noise on a photograph
  binary,     ///< flipped pixels in a two-colour picture
  labels,     ///< pixels replaced with other labels in a map of up to 256 colours
};

struct DenoiseOptions {
  DenoiseModel model = DenoiseModel::automatic;
  std::optional<double> sigma;  ///< The noise level in the picture's units; inferred when empty.
  std::optional<Prior> prior;   ///< Prior::builtin() when empty.
  Effort effort;
  RunOptions run;
};

struct Denoised {
  DenoiseModel model = DenoiseModel::photo;  ///< The one that was used.

  /// The input's shape and depth, not rounded. Photo: the posterior mean. Otherwise each pixel's
  /// likeliest colour.
  Picture mean;

  /// Floats. Photo: the posterior standard deviation of each value. Otherwise one channel, the
  /// probability that the pixel is wrong.
  Picture uncertainty;

  std::optional<double> sigma;      ///< Photo: the noise level, root mean square over channels.
  std::optional<double> flip_rate;  ///< Otherwise: the share of pixels that the noise flipped.
  std::optional<double> coupling;   ///< Binary: the Ising J. Labels: the Potts beta.

  /// Root mean square Monte Carlo error of the posterior mean, in the picture's units (photo) or as
  /// a probability. Empty if the run was too short to tell.
  std::optional<double> monte_carlo_error;

  /// Whether that error is known, and small beside the posterior's own spread.
  bool converged = false;

  RunReport run;
};

/// Samples the posterior of the clean picture. Throws InputError for a bad picture or option, and
/// Error if the device fails.
Denoised denoise(const Picture& noisy, const DenoiseOptions& options = {});

}  // namespace heatbath
