#pragma once

// Draws a clique's component and scales given its pixels and its neighbours' labels.

#include "kernels/jobs/photo.hpp"
#include "kernels/updates/clique_terms.hpp"
#include "kernels/updates/label_links.hpp"

namespace heatbath::HB_LANES {

/// Calls `draw(tile, site, is_clique)` for a tile's cliques of the class.
template <class Team, class Draw>
HB_INLINE void for_each_clique(const CliqueClass& cliques, int tile_index, const Team& team,
                               const Draw& draw) {
  const GridTile tile(cliques.grid, CliqueClass::Tiles{}, tile_index);
  team.for_each(CliqueClass::Tiles::kRows * TileSite::kPerRow / link::kClasses, [&](unsigned i) {
    const auto line = static_cast<int>(i / PhotoGrid::kTileCells);
    const TileSite site{line / 2 * 2 + cliques.parities / 2, line % 2 * 2 + cliques.parities % 2,
                        static_cast<int>(i % PhotoGrid::kTileCells)};
    const Mask is_clique = tile.has_column(site, 0, clique::kReach);
    if (tile.has_row(site, 0, clique::kReach) && any(is_clique)) draw(tile, site, is_clique);
  });
}

template <class Team>
HB_INLINE void work(const DrawLabels& job, int tile_index, const Team& team) {
  const CliqueClass& all = job.cliques;
  for_each_clique(all, tile_index, team, [&](const GridTile& tile, TileSite site, Mask is_clique) {
    const PerComponent exponents =
        exponents_of(all.forms[0], coefficients_at(all.pixels, tile, site));
    const LinkFactors links(*all.links, all.labels, tile, site);
    const PerScale scales = links.scales();
    const RandomWords words = tile.random(all.clock, Stream::clique_labels, site)();

    const Bits component = draw_component(
        exponents,
        [&](int orbit, int s) { return all.weights[clique::weight_place(orbit, s)] * scales[s]; },
        [&](int c) { return links.component(c); }, words[0]);
    const Bits orbit = component / clique::kMirrors;
    const Bits scale = draw_scale(
        pick(exponents, component),
        [&](int s) {
          return one_of_eight(all.weights + clique::weight_place(0, s), orbit) * scales[s];
        },
        words[1]);
    store_where(is_clique, tile.at(all.labels, site), clique::label_of(component, scale));
  });
}

/// Each component's exponential at a scale of 4^s, as a share of the greatest.
HB_INLINE PerComponent shares_at(const PerComponent& exponents, Float scale) {
  constexpr float kLeastExponent = -40;  // Keeps the products clear of subnormal numbers.
  Float greatest = exponents[0];
  HB_UNROLL
  for (const Float exponent : exponents) greatest = exponent > greatest ? exponent : greatest;
  PerComponent shares;
  HB_UNROLL_ON_GPU
  for (int c = 0; c < clique::kComponents; ++c) {
    shares[c] = exp2(max((exponents[c] - greatest) * scale, kLeastExponent));
  }
  return shares;
}

/// Two Gibbs steps: the component and luma's scale given chroma's, and then chroma's.
template <class Team>
HB_INLINE void work(const DrawColourLabels& job, int tile_index, const Team& team) {
  const CliqueClass& all = job.cliques;
  const auto weight = [&](Bits orbit, Bits luma_scale, Bits chroma_scale) {
    return gather(all.weights,
                  as_int(clique::colour_weight_place(orbit, luma_scale, chroma_scale)));
  };
  for_each_clique(all, tile_index, team, [&](const GridTile& tile, TileSite site, Mask is_clique) {
    const auto coefficients = [&](int channel) {
      return coefficients_at(all.pixels, tile.in_channel(channel), site);
    };
    const PerComponent chroma = exponents_of(all.forms[1], coefficients(1), coefficients(2));
    const PerComponent luma = exponents_of(all.forms[0], coefficients(0));
    const LinkFactors links(*all.links, all.labels, tile, site);
    const PerScale scales = links.scales();
    const RandomWords words = tile.random(all.clock, Stream::clique_labels, site)();
    std::uint32_t* chroma_label = tile.in_channel(1).at(all.labels, site);
    const Bits old_label =
        load(chroma_label) == 0 ? splat<Bits>(clique::kFirstScale) : load(chroma_label);
    const Bits old_scale = clique::scale_of(old_label);
    const PerComponent shares = shares_at(chroma, as_float(old_label & clique::kScaleMask));

    const Bits component = draw_component(
        luma,
        [&](int orbit, int s) {
          return one_of_eight(all.weights + clique::colour_weight_place(orbit, s, 0), old_scale) *
                 scales[s];
        },
        [&](int c) { return shares[c] * links.component(c); }, words[0]);
    const Bits orbit = component / clique::kMirrors;
    const Bits luma_scale = draw_scale(
        pick(luma, component),
        [&](std::uint32_t s) { return weight(orbit, splat<Bits>(s), old_scale) * scales[s]; },
        words[1]);
    const Bits chroma_scale = draw_scale(
        pick(chroma, component),
        [&](std::uint32_t s) { return weight(orbit, luma_scale, splat<Bits>(s)); }, words[2]);
    store_where(is_clique, tile.at(all.labels, site), clique::label_of(component, luma_scale));
    store_where(is_clique, chroma_label, clique::label_of(component, chroma_scale));
  });
}

}  // namespace heatbath::HB_LANES
