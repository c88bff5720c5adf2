#pragma once

#include <optional>

#include "heatbath/picture.hpp"

namespace heatbath {

/// A tenth of a photon a pixel rounds to none. If rounding would so move over 2% of the light in a
/// channel, this is the picture with each of that channel's values moved
/// up or down to a whole number, such that every aligned square of 2^n keeps its sum to within 1.
std::optional<Picture> dithered_if_dim(const Picture& picture);

}  // namespace heatbath
