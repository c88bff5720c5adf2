#pragma once

#include "kernels/jobs/photo_grid.hpp"
#include "kernels/lanes/philox.hpp"

namespace heatbath::HB_LANES {

/// A place in a tile of a PhotoGrid. The lanes hold this cell and the ones after it.
struct TileSite {
  static constexpr int kPerRow = PhotoGrid::kPhases * PhotoGrid::kTileCells;

  int row;
  int phase;
  int cell;

  /// Site `i` in the order of memory.
  HB_INLINE static TileSite numbered(unsigned i) {
    return {static_cast<int>(i / kPerRow),
            static_cast<int>(i / PhotoGrid::kTileCells % PhotoGrid::kPhases),
            static_cast<int>(i % PhotoGrid::kTileCells)};
  }

  /// The site `down` rows and `right` columns away.
  [[nodiscard]] HB_INLINE TileSite moved(int down, int right) const {
    static_assert(PhotoGrid::kPhases == 4);
    return {row + down, (phase + right) & 3, cell + ((phase + right) >> 2)};
  }
};

/// One tile of a PhotoGrid: where its sites are in the plane and in memory. It starts in channel 0.
class GridTile {
 public:
  template <class Tiles>
  HB_INLINE GridTile(const PhotoGrid& grid, const Tiles& tiling, int tile) : grid_(grid) {
    const auto corner = tiling.corner(grid, tile);
    plane_ = corner.chain;
    row_ = corner.row;
    cell_ = corner.cell;
    origin_ = grid.index(plane_, row_, 0, cell_);
    stride_ = grid.phase_stride();
  }

  /// The same place so many channels on.
  [[nodiscard]] HB_INLINE GridTile in_channel(int channel) const {
    GridTile moved = *this;
    moved.plane_ += grid_.plane(0, channel);
    moved.origin_ = grid_.index(moved.plane_, row_, 0, cell_);
    return moved;
  }

  /// Calls `visit(site, exists)` for the first rows of the tile, wherever some lanes are at least
  /// `before` pixels from the plane's top and left, and `after` from its bottom and right.
  template <class Team, class Visit>
  HB_INLINE void for_each_site(const Team& team, int rows, int before, int after,
                               const Visit& visit) const {
    team.for_each(rows * TileSite::kPerRow, [&](int i) {
      const TileSite site = TileSite::numbered(i);
      const Mask exists = has_column(site, before, after);
      if (has_row(site, before, after) && any(exists)) visit(site, exists);
    });
  }

  [[nodiscard]] HB_INLINE int plane() const { return plane_; }
  [[nodiscard]] HB_INLINE int row(TileSite site) const { return row_ + site.row; }
  [[nodiscard]] HB_INLINE Int column(TileSite site) const {
    return count_from(cell_ + site.cell) * PhotoGrid::kPhases + site.phase;
  }

  template <class T>
  [[nodiscard]] HB_INLINE T* at(T* array, TileSite site) const {
    return array + (origin_ + ((site.row * PhotoGrid::kPhases + site.phase) * stride_ + site.cell));
  }

  /// Whether the site's row has at least `above` rows of the plane above it and `below` below.
  [[nodiscard]] HB_INLINE bool has_row(TileSite site, int above = 0, int below = 0) const {
    return row(site) >= above && row(site) < grid_.height - below;
  }

  /// The same for the columns of the lanes.
  [[nodiscard]] HB_INLINE Mask has_column(TileSite site, int left = 0, int right = 0) const {
    return column(site) >= left && column(site) < grid_.width - right;
  }

  [[nodiscard]] HB_INLINE Random random(const Clock& clock, Stream stream, TileSite site) const {
    return {clock, stream, static_cast<std::uint32_t>(plane_),
            grid_.site(row(site), site.phase, cell_ + site.cell)};
  }

 private:
  PhotoGrid grid_;
  int plane_;
  int row_;
  int cell_;
  int stride_;
  std::int64_t origin_;
};

}  // namespace heatbath::HB_LANES
