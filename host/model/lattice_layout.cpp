#include "host/model/lattice_layout.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

namespace heatbath {

LatticeLayout::LatticeLayout(const LatticeShape& shape, const LatticeFold& fold, int slots,
                             int strip_words)
    : fold_(fold), slot_bits_(32 / slots) {
  std::vector<Patch> patches;
  for (const Stretch& a : fold.axes[0].stretches()) {
    for (const Stretch& b : fold.axes[1].stretches()) {
      for (const Stretch& c : fold.axes[2].stretches()) add_patches(shape, {a, b, c}, patches);
    }
  }
  for (int colour = 0; colour < OnStrips::kMaxColours; ++colour) {
    const auto first = std::ssize(strips_);
    for (const Patch& patch : patches) {
      if (patch.colour == colour) add_strips(patch, strip_words);
    }
    if (std::ssize(strips_) == first) continue;
    std::ranges::sort(strips_.begin() + first, strips_.end(), {}, &Strip::first);
    put_like_with_like(std::span(strips_).subspan(first));
    colour_ends_.push_back(static_cast<int>(strips_.size()));
  }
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

void LatticeLayout::add_patches(const LatticeShape& shape, const std::array<Stretch, 3>& stretches,
                                std::vector<Patch>& patches) {
  const Point layers{stretches[0].first, stretches[1].first, stretches[2].first};
  std::map<int, std::vector<int>> slots_by_colour;
  for (int slot = 0; slot < fold_.slots_used(); ++slot) {
    const Point at = fold_.point_of(layers, slot);
    if (std::ranges::equal(at, shape.lengths(), std::less())) {
      slots_by_colour[shape.colour(at)].push_back(slot);
    }
  }
  for (const auto& [colour, slots] : slots_by_colour) {
    patches.push_back({colour, stretches, static_cast<int>(stencils_.size())});
    add_stencil(shape, layers, slots, slots_by_colour.size() == 1);
  }
}

void LatticeLayout::add_stencil(const LatticeShape& shape, const Point& layers,
                                std::span<const int> slots, bool has_whole_words) {
  const auto mask_of = [&](int slot) { return ((1U << slot_bits_) - 1) << slot * slot_bits_; };
  Stencil stencil{.sites = 0, .is_simple = has_whole_words};
  for (const int slot : slots) stencil.sites |= mask_of(slot);
  for (const Point& step : shape.steps()) {
    Link& link = links_.emplace_back();
    for (const int slot : slots) {
      const auto neighbour = shape.neighbour(fold_.point_of(layers, slot), step);
      if (!neighbour) continue;
      const WordAndSlot place = fold_.place_of(*neighbour);
      const std::int64_t offset = place.word - fold_.word_of(layers);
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
      strips_.push_back({word, words, static_cast<std::int16_t>(patch.stencil), 0});
      word += words;
    }
  }
}

}  // namespace heatbath
