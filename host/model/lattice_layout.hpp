#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <vector>

#include "host/model/lattice_share.hpp"
#include "kernels/jobs/lattice.hpp"

namespace heatbath {

/// The sites in one slot of a strip, which are every second one along an axis. If one of them has
/// a neighbour some way off, they all do. Places are those of a group's first lattice, and the
/// others follow it.
struct SiteRun {
  [[nodiscard]] Point point(int site) const {
    Point at = first;
    at[axis] += 2 * site;
    return at;
  }
  [[nodiscard]] std::int64_t word(int site) const { return strip.first + site * width; }

  /// A site's index in an array of blocks with so many rows.
  [[nodiscard]] std::int64_t in_blocks(int site, int rows, int row) const {
    const auto lane = static_cast<std::uint32_t>(site * width);
    return ((std::int64_t{strip.block} + lane / kMaxLanes) * rows + row) * kMaxLanes +
           lane % kMaxLanes;
  }

  Point first;
  int axis;
  int sites;
  int slot;
  Strip strip;
  int width;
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
  void copy_to_group(std::span<T> blocks) const {
    if (width() == 1) return;
    for (auto first = blocks.begin(); first != blocks.end(); first += width()) {
      std::fill_n(first + 1, width() - 1, *first);
    }
  }

  /// Shows each run of sites in some of the strips.
  void for_each_run(const IndexRange& strips,
                    const std::function<void(const SiteRun&)>& visit) const;

  /// At most.
  [[nodiscard]] std::int64_t sites_in(const IndexRange& strips) const;

  /// Gives all the strips to `work`, in ranges of their own for up to so many threads.
  void share_strips(int threads, const std::function<void(const IndexRange&)>& work) const;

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
