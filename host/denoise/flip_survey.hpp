#pragma once

#include <cstdint>
#include <span>

#include "heatbath/picture.hpp"
#include "host/model/spin_field.hpp"

namespace heatbath {

inline std::span<const float> colour_of(const Picture& picture, std::int64_t pixel) {
  return std::span(picture.values).subspan(pixel * picture.channels, picture.channels);
}

inline bool same_colour(const Picture& picture, std::int64_t a, std::int64_t b) {
  for (int channel = 0; channel < picture.channels; ++channel) {
    if (colour_of(picture, a)[channel] != colour_of(picture, b)[channel]) return false;
  }
  return true;
}

/// Counts over a sample of 3 x 3 windows.
struct Windows {
  double all = 0;
  double broken_bonds = 0;  ///< Of two in each.
  double surrounded = 0;    ///< The outer eight pixels are alike.
  double lone = 0;          ///< And the centre differs.
};

Windows count_windows(const Picture& picture);

/// A flip rate and a coupling can each stand in for the other: left free, they take heavy noise for
/// detail, or fine detail for noise. So a quick look at the picture bounds their priors.
SpinField::Bounds bounds_for(const Picture& picture);

}  // namespace heatbath
