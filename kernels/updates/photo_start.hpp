#pragma once

#include <limits>

#include "kernels/jobs/photo.hpp"
#include "kernels/lanes/lanes.hpp"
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

/// The pixels start as a mean round the nearest pixel of the picture: of 3 x 3 inside it, and of a
/// longer stretch of the edge the further out, since the frame keeps whatever noise it starts with.
/// From the noisy picture itself a chain would take the noise for texture, and warm up slowly.
template <class Team>
HB_INLINE void work(const StartPhoto& job, int tile_index, const Team& team) {
  constexpr int kMargin = PhotoPlacement::kMargin;
  const PhotoPlacement& placement = job.placement;
  const int width = job.grid.width - 2 * kMargin;
  const int height = job.grid.height - 2 * kMargin;
  const GridTile tile(job.grid, StartPhoto::Tiles{}, tile_index);
  const int channel = tile.plane() % placement.channels;

  team.for_each(StartPhoto::Tiles::kRows * TileSite::kPerRow, [&](int i) {
    const TileSite site = TileSite::numbered(i);
    const Mask exists = tile.has_column(site);
    if (!tile.has_row(site) || !any(exists)) return;
    const int y = tile.row(site) - kMargin;
    const Int x = tile.column(site) - kMargin;
    const int near_y = nearest(y, height);
    const Int near_x = nearest(x, width);
    const int reach_x = 1 + distance(y, near_y);
    const Int reach_y = 1 + distance(x, near_x);

    Float datum{};
    Float sum{};
    Float count{};
    for (int down = -kMargin - 1; down <= kMargin + 1; ++down) {
      const int row = near_y + down;
      const Mask in_reach = reach_y >= distance(down, 0);
      if (row < 0 || row >= height || !any(in_reach)) continue;
      for (int right = -reach_x; right <= reach_x; ++right) {
        const Int column = nearest(near_x + right, width);
        const Mask counts = in_reach && column == near_x + right;
        const Float value =
            placement.to_field(gather(job.picture, placement.index(column, row, channel)));
        sum = counts ? sum + value : sum;
        count = counts ? count + 1.0F : count;
        if (down == 0 && right == 0) datum = value;
      }
    }
    const auto missing = splat<Float>(std::numeric_limits<float>::quiet_NaN());
    store_where(exists, tile.at(job.pixels, site), sum / count);
    store_where(exists, tile.at(job.data, site), reach_x + reach_y == 2 ? datum : missing);
  });
}

}  // namespace heatbath::HB_LANES
