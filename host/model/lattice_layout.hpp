#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "host/model/lattice_share.hpp"
#include "kernels/jobs/lattice.hpp"

namespace heatbath {

/// Where a site of a group's first lattice is kept. The others follow it.
struct SitePlace {
  std::int64_t word;
  int slot;
  std::int64_t block;
  int lane;

  /// Its index in a row of an array of blocks.
  [[nodiscard]] std::int64_t in_blocks(int rows, int row) const {
    return (block * rows + row) * kMaxLanes + lane;
  }
};

/// The tables that tell kernels the shape of a slab of a folded lattice.
class LatticeLayout {
 public:
  /// `strip_words` is a multiple of kMaxLanes, and changes nothing but how the work is shared out.
  LatticeLayout(const LatticeShape& shape, const LatticeFold& fold, Slab slab, int slots,
                int strip_words);

  [[nodiscard]] const std::vector<Stencil>& stencils() const { return stencils_; }
  [[nodiscard]] const std::vector<Link>& links() const { return links_; }

  /// Where a colour's strips are: first those of the slab's edges, and then the others.
  struct Colour {
    IndexRange edges;
    IndexRange interior;
  };

  /// Colour after colour. colours() lists each that has sites, though perhaps in another slab.
  [[nodiscard]] const std::vector<Strip>& strips() const { return strips_; }
  [[nodiscard]] const std::vector<Colour>& colours() const { return colours_; }

  /// Has neighbours in the list take equally long, since two share a warp. None moves far.
  void put_like_with_like(std::span<Strip> strips) const;

  /// The values in an array of blocks with so many rows.
  [[nodiscard]] std::int64_t blocks_size(int rows) const { return blocks_ * rows * kMaxLanes; }

  [[nodiscard]] int width() const { return fold_.width; }
  [[nodiscard]] std::uint8_t label_in(std::uint32_t word, int slot) const {
    return word >> slot * slot_bits_ & ((1U << slot_bits_) - 1);
  }

  /// Gives every lattice of a group the values that its first has in an array of blocks.
  template <class T>
  void copy_to_group(std::vector<T>& blocks) const {
    if (width() == 1) return;
    for (auto first = blocks.begin(); first != blocks.end(); first += width()) {
      std::fill_n(first + 1, width() - 1, *first);
    }
  }

  /// Calls `visit(point, place)` for every site of the slab.
  template <class Visit>
  void for_each_site(const Visit& visit) const {
    Point step{};
    step[fold_.lane_axis()] = 2;
    for (const Strip& strip : strips_) {
      const Point layers = fold_.layers_of(slab_.words().first + strip.first);
      for (int slot = 0; slot < fold_.slots_used(); ++slot) {
        if ((stencils_[strip.stencil].sites >> slot * slot_bits_ & 1) == 0) continue;
        Point at = fold_.point_of(layers, slot);
        for (int i = 0; i < strip.words; i += fold_.width) {
          visit(at, SitePlace{strip.first + i, slot, strip.block + i / kMaxLanes, i % kMaxLanes});
          at = {at[0] + step[0], at[1] + step[1], at[2] + step[2]};
        }
      }
    }
  }

 private:
  /// The words of a box of stretches that have sites of one colour.
  struct Patch {
    int colour;
    bool is_edge;
    std::array<Stretch, 3> stretches;
    int stencil;
  };

  [[nodiscard]] std::map<int, std::vector<int>> slots_by_colour(const LatticeShape& shape,
                                                                const Point& layers) const;
  void add_patches(const LatticeShape& shape, const std::array<Stretch, 3>& stretches,
                   std::vector<Patch>& patches);
  void add_stencil(const LatticeShape& shape, const Point& layers, std::span<const int> slots,
                   bool has_whole_words);
  void add_strips(const Patch& patch, int strip_words);

  LatticeFold fold_;
  Slab slab_;
  int slot_bits_;
  std::vector<Stencil> stencils_;
  std::vector<Link> links_;
  std::vector<Strip> strips_;
  std::vector<Colour> colours_;
  std::int64_t blocks_ = 0;
};

}  // namespace heatbath
