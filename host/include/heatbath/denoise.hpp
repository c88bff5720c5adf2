#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "heatbath/array.hpp"
#include "heatbath/picture.hpp"
#include "heatbath/prior.hpp"
#include "heatbath/run.hpp"

namespace heatbath {

enum class DenoiseModel {
  automatic,  ///< `binary` for a picture of at most two colours, unless `sigma` or `prior` is set
  photo,      ///< noise of any kind on a photograph, and missing pixels
  binary,     ///< flipped pixels in a two-colour picture
  labels,     ///< pixels replaced with other labels in a map of up to 256 colours
};

/// How long a photograph is sampled, where `effort` does not say.
enum class Quality { fast, good, best };

struct DenoiseOptions {
  DenoiseModel model = DenoiseModel::automatic;
  Quality quality = Quality::good;

  /// The level of white Gaussian noise, in the picture's units. When empty, the kind of noise and
  /// its amounts are inferred.
  std::optional<double> sigma;
  std::optional<Prior> prior;  ///< Prior::builtin() when empty.

  /// Photo: empty, or one value a pixel, row by row, that is not zero where the pixel is missing.
  /// A value of a float picture that is NaN or infinite is missing too.
  std::vector<std::uint8_t> mask;

  int samples = 0;          ///< Photo: how many posterior draws to return.
  bool uncertainty = true;  ///< Photo: false leaves it empty, which saves a picture's memory.

  Effort effort;
  RunOptions run;
};

/// The noise that was found in one channel of a photograph, in the picture's units.
struct ChannelNoise {
  struct Level {
    double brightness;
    double sigma;
  };

  /// "grey"; "red", "green" or "blue"; or, where the channels share their noise, "luma", "red-blue"
  /// or "magenta-green", which are orthonormal in those.
  std::string name;
  double sigma = 0;                  ///< Root mean square over the picture.
  std::vector<Level> by_brightness;  ///< Empty if the level is the same throughout.
  double correlation = 0;            ///< Between next neighbours; 0 for white noise.
  double impulse_rate = 0;           ///< The share of salt, pepper and hot pixels.
};

struct Denoised {
  DenoiseModel model = DenoiseModel::photo;  ///< The one that was used.

  /// The input's shape and depth, not rounded. Photo: the posterior mean. Otherwise each pixel's
  /// likeliest colour.
  Picture mean;

  /// Floats. Photo: the posterior standard deviation of each value. Otherwise one channel, the
  /// probability that the pixel is wrong.
  Picture uncertainty;

  /// Photo: draws from the posterior, like `mean`, at even intervals of the first chain. There are
  /// fewer than were asked for if the run was cut short.
  std::vector<Picture> samples;

  std::vector<ChannelNoise> noise;  ///< Photo: for each channel, or one for grey stored as colour.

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

/// The same from one of the caller's buffers into another, or into the same. Each is height x
/// width, or that x 1 or 3 channels.
Denoised denoise(const ArrayView& noisy, const WritableArray& clean,
                 const DenoiseOptions& options = {});

/// Its two halves, for the other pictures of a result. A picture takes the depth of the buffer's
/// type, and whole numbers are rounded, or dithered if too faint, and clipped. Both throw
/// InputError for a wrong shape.
Picture to_picture(const ArrayView& pixels);
void copy(const Picture& picture, const WritableArray& to);

}  // namespace heatbath
