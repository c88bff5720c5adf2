#pragma once

#include <array>
#include <cstdint>

#include "kernels/jobs/cliques.hpp"
#include "kernels/portable.hpp"

// Each clique's label is linked to those of the eight cliques three pixels away, so that edges go
// on and textures hold together. A label has two traits, its component and its scale. A link has
// the potential 2^(n / 8), where n sums a strength for each of the four pairs of traits.
namespace heatbath::link {

inline constexpr int kTraits = clique::kComponents + clique::kScales;  ///< Components first.
inline constexpr int kStrongest = 15;
inline constexpr int kStepsAnOctave = 8;

/// Across, down, down and right, down and left; and then the opposites of those.
inline constexpr int kAxes = 4;
inline constexpr int kDirections = 2 * kAxes;
inline constexpr int kStrengths = kAxes * kTraits * kTraits;

/// The length is odd, so cliques whose rows and columns have the same parities are never linked.
inline constexpr int kLength = 3;
inline constexpr int kClasses = 4;

HB_SHARED_INLINE constexpr int down(int direction) {
  return (direction % kAxes == 0 ? 0 : kLength) * (direction < kAxes ? 1 : -1);
}
HB_SHARED_INLINE constexpr int right(int direction) {
  const int axis = direction % kAxes;
  return (axis == 1 ? 0 : (axis == 3 ? -kLength : kLength)) * (direction < kAxes ? 1 : -1);
}

/// The place of the strength between a trait and one of the neighbour in a direction.
HB_SHARED_INLINE constexpr int strength(int direction, int own, int other) {
  return direction < kAxes ? (direction * kTraits + own) * kTraits + other
                           : ((direction - kAxes) * kTraits + other) * kTraits + own;
}

/// A byte holds a strength plus kStrongest, so one word serves four of a label's own traits, and
/// the words of all eight directions can be added without a carry.
struct alignas(128) Table {
  static constexpr int kWords = kTraits / 4;

  template <int OtherTraits>
  using Words = std::array<std::array<std::array<std::uint32_t, OtherTraits>, kWords>, kDirections>;

  Words<clique::kComponents> by_component;
  Words<clique::kScales> by_scale;
};
static_assert(kDirections * 2 * kStrongest < 256);

}  // namespace heatbath::link
