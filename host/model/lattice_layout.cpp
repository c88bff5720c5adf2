#include "host/model/lattice_layout.hpp"

#include <algorithm>
#include <functional>
#include <future>
#include <set>
#include <utility>

namespace heatbath {

namespace {

/// Calls `visit(stretches)` for each box of them, over some of the outermost layers.
template <class Visit>
void for_each_box(const LatticeFold& fold, const IndexRange& outermost, const Visit& visit) {
  const auto along = [&](int axis) {
    return axis == fold.order[0] ? fold.outermost().stretches(outermost.first, outermost.end)
                                 : fold.axes[axis].stretches();
  };
  const std::array stretches{along(0), along(1), along(2)};
  for (const Stretch& a : stretches[0]) {
    for (const Stretch& b : stretches[1]) {
      for (const Stretch& c : stretches[2]) visit(std::array{a, b, c});
    }
  }
}

Point first_layers(const std::array<Stretch, 3>& box) {
  return {box[0].first, box[1].first, box[2].first};
}

}  // namespace

LatticeLayout::LatticeLayout(const LatticeShape& shape, const LatticeFold& fold, Slab slab,
                             int slots, int strip_words)
    : fold_(fold), slab_(std::move(slab)), slot_bits_(32 / slots) {
  // A colour's place among those of the whole lattice is part of the key to its random numbers.
  std::set<int> colours;
  for_each_box(fold, {0, fold.outermost().layers}, [&](const auto& box) {
    for (const auto& used : slots_by_colour(shape, first_layers(box))) colours.insert(used.first);
  });
  std::vector<Patch> patches;
  for_each_box(fold, slab_.layers(), [&](const auto& box) { add_patches(shape, box, patches); });
  const auto add_all = [&](int colour, bool is_edge) {
    const auto first = std::ssize(strips_);
    for (const Patch& patch : patches) {
      if (patch.colour == colour && patch.is_edge == is_edge) add_strips(patch, strip_words);
    }
    std::ranges::sort(strips_.begin() + first, strips_.end(), {}, &Strip::first);
    put_like_with_like(std::span(strips_).subspan(first));
    return IndexRange{first, std::ssize(strips_)};
  };
  for (const int colour : colours)
    colours_.push_back({add_all(colour, true), add_all(colour, false)});
  for (Strip& strip : strips_) {
    strip.block = static_cast<std::int32_t>(blocks_);
    blocks_ += ceil_div(int{strip.words}, kMaxLanes);
  }
}

void LatticeLayout::put_like_with_like(std::span<Strip> strips) const {
  constexpr std::size_t kWindow = 64;
  for (std::size_t first = 0; first < strips.size(); first += kWindow) {
    std::ranges::stable_sort(strips.subspan(first, std::min(kWindow, strips.size() - first)), {},
                             [&](const Strip& strip) {
                               return std::pair(stencils_[strip.stencil].is_simple, -strip.words);
                             });
  }
}

void LatticeLayout::for_each_run(const IndexRange& strips,
                                 const std::function<void(const SiteRun&)>& visit) const {
  for (const Strip& strip : std::span(strips_).subspan(strips.first, strips.size())) {
    const Point layers = fold_.layers_of(slab_.words().first + strip.first);
    for (int slot = 0; slot < fold_.slots_used(); ++slot) {
      if ((stencils_[strip.stencil].sites >> slot * slot_bits_ & 1) == 0) continue;
      visit({fold_.point_of(layers, slot), fold_.lane_axis(), strip.words / fold_.width, slot,
             strip, fold_.width});
    }
  }
}

std::int64_t LatticeLayout::sites_in(const IndexRange& strips) const {
  std::int64_t words = 0;
  for (std::int64_t i = strips.first; i < strips.end; ++i) words += strips_[i].words;
  return words / fold_.width * fold_.slots_used();
}

void LatticeLayout::share_strips(int threads,
                                 const std::function<void(const IndexRange&)>& work) const {
  constexpr std::int64_t kBlocksWorthAThread = 1024;
  const auto parts =
      static_cast<int>(std::clamp<std::int64_t>(blocks_ / kBlocksWorthAThread, 1, threads));
  const auto part = [&](int index) {
    work(IndexRange::part_of(std::ssize(strips_), index, parts));
  };
  std::vector<std::future<void>> others;
  for (int index = 1; index < parts; ++index) {
    others.push_back(std::async(std::launch::async, part, index));
  }
  part(0);
  for (std::future<void>& other : others) other.get();
}

std::map<int, std::vector<int>> LatticeLayout::slots_by_colour(const LatticeShape& shape,
                                                               const Point& layers) const {
  std::map<int, std::vector<int>> slots;
  for (int slot = 0; slot < fold_.slots_used(); ++slot) {
    const Point at = fold_.point_of(layers, slot);
    if (std::ranges::equal(at, shape.lengths(), std::less()))
      slots[shape.colour(at)].push_back(slot);
  }
  return slots;
}

void LatticeLayout::add_patches(const LatticeShape& shape, const std::array<Stretch, 3>& stretches,
                                std::vector<Patch>& patches) {
  const Point layers = first_layers(stretches);
  const bool is_edge = slab_.is_edge(layers[fold_.order[0]]);
  const auto colours = slots_by_colour(shape, layers);
  for (const auto& [colour, slots] : colours) {
    patches.push_back({colour, is_edge, stretches, static_cast<int>(stencils_.size())});
    add_stencil(shape, layers, slots, colours.size() == 1);
  }
}

void LatticeLayout::add_stencil(const LatticeShape& shape, const Point& layers,
                                std::span<const int> slots, bool has_whole_words) {
  const auto mask_of = [&](int slot) { return ((1U << slot_bits_) - 1) << slot * slot_bits_; };
  Stencil stencil{.sites = 0, .is_simple = has_whole_words};
  for (const int slot : slots) stencil.sites |= mask_of(slot);
  const std::int64_t own = slab_.place_of(fold_.word_of(layers));
  for (const Point& step : shape.steps()) {
    Link& link = links_.emplace_back();
    for (const int slot : slots) {
      const auto neighbour = shape.neighbour(fold_.point_of(layers, slot), step);
      if (!neighbour) continue;
      const WordAndSlot place = fold_.place_of(*neighbour);
      const std::int64_t offset = slab_.place_of(place.word) - own;
      const std::uint32_t turn = (place.slot - slot) * slot_bits_ & 31;
      const Link::Part& first = link.parts[0];
      const bool is_first = first.mask == 0 || (first.offset == offset && first.turn == turn);
      Link::Part& part = link.parts[is_first ? 0 : 1];
      part = {offset, turn, part.mask | mask_of(slot)};
    }
    stencil.is_simple &= link.parts[0].mask == stencil.sites && link.parts[0].turn == 0;
  }
  stencils_.push_back(stencil);
}

void LatticeLayout::add_strips(const Patch& patch, int strip_words) {
  // The random numbers of a strip may not straddle a multiple of this.
  constexpr std::int64_t kWordsACounter = std::int64_t{1} << 32;
  // A strip that is not simple is slow, and the last to end holds up the whole launch.
  if (!stencils_[patch.stencil].is_simple) {
    strip_words = ceil_div(strip_words / kMaxLanes, 4) * kMaxLanes;
  }
  const auto [outer, middle, inner] = fold_.order;
  const auto& stretches = patch.stretches;
  Point layers{};
  layers[inner] = stretches[inner].first;
  for (std::int64_t row = 0; row < stretches[outer].layers * stretches[middle].layers; ++row) {
    layers[outer] = stretches[outer].first + row / stretches[middle].layers * 2;
    layers[middle] = stretches[middle].first + row % stretches[middle].layers * 2;
    std::int64_t word = fold_.word_of(layers);
    for (const std::int64_t end = word + stretches[inner].layers * fold_.width; word < end;) {
      const auto words = static_cast<std::int16_t>(std::min(
          {end - word, std::int64_t{strip_words}, kWordsACounter - word % kWordsACounter}));
      strips_.push_back({slab_.place_of(word), words, static_cast<std::int16_t>(patch.stencil), 0});
      word += words;
    }
  }
}

}  // namespace heatbath
