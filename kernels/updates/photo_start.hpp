#pragma once

#include <limits>

#include "kernels/jobs/photo.hpp"
#include "kernels/lanes/math.hpp"
#include "kernels/updates/tile_site.hpp"

namespace heatbath::HB_LANES {

/// The nearest of 0 to count - 1.
template <class Whole>
HB_INLINE Whole nearest(Whole i, int count) {
  const Whole last = Whole{} + (count - 1);
  return i < 0 ? Whole{} : (i > last ? last : i);
}

template <class Whole>
HB_INLINE Whole distance(Whole a, Whole b) {
  return a < b ? b - a : a - b;
}

/// The mean of a channel, in the field's units, over the pixels within reach of (x, y).
HB_INLINE Float local_mean(const StartPhoto& job, int channel, Int x, int y, int reach_x,
                           Int reach_y) {
  constexpr int kFurthest = PhotoPlacement::kMargin + 1;
  const PhotoPlacement& placement = job.placement;
  Float sum{};
  Float count{};
  for (int row = nearest(y - kFurthest, job.height()); row <= nearest(y + kFurthest, job.height());
       ++row) {
    const Mask in_reach = reach_y >= distance(row, y);
    if (!any(in_reach)) continue;
    for (int right = -reach_x; right <= reach_x; ++right) {
      const Int column = nearest(x + right, job.width());
      const Mask counts = in_reach && column == x + right;
      const Float stored = gather(job.picture, placement.index(column, row, channel));
      const Float value = placement.to_field(min(max(stored, placement.least), placement.greatest));
      sum = counts ? sum + value : sum;
      count = counts ? count + 1.0F : count;
    }
  }
  return sum / count;
}

/// The pixels start as a mean round the nearest pixel of the picture: of 3 x 3 inside it, and of a
/// longer stretch of the edge the further out, since the frame keeps whatever noise it starts with.
/// From the noisy picture itself a chain would take the noise for texture, and warm up slowly.
/// But no pixel starts more than 3 sigma from its datum, or sharp print would be taken for noise.
template <class Team>
HB_INLINE void work(const StartPhoto& job, int tile_index, const Team& team) {
  constexpr float kLeash = 3;
  const auto missing = splat<Float>(std::numeric_limits<float>::quiet_NaN());
  const auto known = splat<Float>(std::numeric_limits<float>::infinity());
  const GridTile tile(job.grid, StartPhoto::Tiles{}, tile_index);
  const int channel = tile.plane() % job.placement.channels;

  team.for_each(StartPhoto::Tiles::kRows * TileSite::kPerRow, [&](int i) {
    const TileSite site = TileSite::numbered(i);
    const Mask exists = tile.has_column(site);
    if (!tile.has_row(site) || !any(exists)) return;
    const int row = tile.row(site) - PhotoPlacement::kMargin;
    const Int column = tile.column(site) - PhotoPlacement::kMargin;
    const int y = nearest(row, job.height());
    const Int x = nearest(column, job.width());
    const Float datum = local_mean(job, channel, x, y, 0, Int{});
    const Float blurred =
        local_mean(job, channel, x, y, 1 + distance(row, y), 1 + distance(column, x));
    const Float held =
        job.held == nullptr ? Float{} : gather(job.held, job.placement.index(x, y, channel));
    const Mask in_margin = distance(row, y) + distance(column, x) > 0;
    const Float leash = kLeash * exp(splat<Float>(job.noise[tile.plane()].value));
    const Float near_datum = fma(min(max((blurred - datum) / leash, -1), 1), leash, datum);
    store_where(exists, tile.at(job.pixels, site),
                held != 0 ? datum : (in_margin ? blurred : near_datum));
    store_where(exists, tile.at(job.data, site), in_margin ? missing : (held != 0 ? known : datum));
  });
}

}  // namespace heatbath::HB_LANES
