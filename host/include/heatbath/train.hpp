#pragma once

#include <span>

#include "heatbath/picture.hpp"
#include "heatbath/prior.hpp"
#include "heatbath/run.hpp"

namespace heatbath {

/// The least width and height of a training picture.
inline constexpr int kMinTrainingSide = 67;

struct TrainOptions {
  int steps = 10000;  ///< Gradient steps, for grey and then for colour.
  RunOptions run;
};

struct Trained {
  Prior prior;
  RunReport run;  ///< `sweeps` counts the gradient steps.
};

/// Learns a prior from clean pictures. Throws InputError for a bad picture or option.
Trained train(std::span<const Picture> clean, const TrainOptions& options = {});

}  // namespace heatbath
