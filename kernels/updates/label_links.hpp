#pragma once

#include <array>

#include "kernels/jobs/links.hpp"
#include "kernels/lanes/lanes.hpp"
#include "kernels/updates/tile_site.hpp"

namespace heatbath::HB_LANES {

/// 2^(i / 8)
HB_CONSTANT std::array<float, link::kStepsAnOctave> kOctaveSteps = {
    1.0F,        1.09050773F, 1.18920712F, 1.29683955F,
    1.41421356F, 1.54221083F, 1.68179283F, 1.83400809F};

/// What the labels of a clique's neighbours say of its own.
class LinkFactors {
 public:
  HB_INLINE LinkFactors(const link::Table& table, const std::uint32_t* labels, const GridTile& tile,
                        TileSite site) {
    const auto neutral = splat<Bits>(link::kStrongest * kEachByte);
    HB_UNROLL_ON_GPU
    for (int direction = 0; direction < link::kDirections; ++direction) {
      const TileSite other = site.moved(link::down(direction), link::right(direction));
      const bool has_row = tile.has_row(other, 0, clique::kReach);
      const Bits label = has_row ? load(tile.at(labels, other)) : Bits{};
      const Mask is_linked = label != 0;
      const Bits scale = clique::scale_of(label);
      HB_UNROLL
      for (int word = 0; word < link::Table::kWords; ++word) {
        const Bits by_component = one_of_32(table.by_component[direction][word].data(), label);
        const Bits by_scale = one_of_eight(table.by_scale[direction][word].data(), scale);
        by_components_[word] += is_linked ? by_component : neutral;
        by_scales_[word] += is_linked ? by_scale : neutral;
      }
    }
  }

  [[nodiscard]] HB_INLINE Float component(int c) const { return trait(c); }
  [[nodiscard]] HB_INLINE std::array<Float, clique::kScales> scales() const {
    std::array<Float, clique::kScales> factors;
    HB_UNROLL
    for (int s = 0; s < clique::kScales; ++s) factors[s] = trait(clique::kComponents + s);
    return factors;
  }

 private:
  [[nodiscard]] HB_INLINE Float trait(int own) const {
    constexpr std::uint32_t kNeutral = 2 * link::kDirections * link::kStrongest;
    const int shift = 8 * (own % 4);
    const Bits steps =
        (by_components_[own / 4] >> shift & 255) + (by_scales_[own / 4] >> shift & 255) - kNeutral;
    const Float within_octave = one_of_eight(kOctaveSteps.data(), steps);
    return as_float(as_bits(within_octave) + (steps / link::kStepsAnOctave << 23));
  }

  std::array<Bits, link::Table::kWords> by_components_{};
  std::array<Bits, link::Table::kWords> by_scales_{};
};

}  // namespace heatbath::HB_LANES
