#include "host/model/lattice_field.hpp"

#include <algorithm>

#include "host/model/kept_array.hpp"
#include "host/model/site_batches.hpp"
#include "host/sampler/sharing.hpp"

namespace heatbath {
namespace {

/// As long as leaves each colour enough tiles for the device. A GPU wants twice as many, so that
/// few multiprocessors idle at the end, but not at the price of strips that are mostly set-up.
int strip_words(const Backend& backend, const LatticeShare& share) {
  constexpr std::int64_t kBlocksWorthASetUp = 4;
  const std::int64_t blocks_a_colour =
      share.slab.words().size() / kMaxLanes * share.groups.size() / 2;
  const int strips = StripJob::kTileStrips * backend.tiles_to_fill();
  std::int64_t blocks = blocks_a_colour / strips;
  if (backend.is_gpu()) {
    blocks =
        std::max(blocks / 2, std::min(ceil_div(2 * blocks_a_colour, strips), kBlocksWorthASetUp));
  }
  return kMaxLanes *
         static_cast<int>(std::clamp<std::int64_t>(blocks, 1, Strip::kMaxWords / kMaxLanes));
}

/// So that a thread counts the part of the lattice that it sweeps, and in one pass.
std::vector<Strip> in_memory_order(const LatticeLayout& layout) {
  std::vector<Strip> strips = layout.strips();
  std::ranges::stable_sort(strips, {}, &Strip::first);
  layout.put_like_with_like(strips);
  return strips;
}

}  // namespace

LatticeField::LatticeField(Backend& backend, const Ensemble& ensemble)
    : backend_(backend),
      ensemble_(ensemble),
      share_(ensemble.share()),
      layout_(ensemble.shape, ensemble.fold, share_.slab, ensemble.slots,
              strip_words(backend, share_)),
      stencils_(backend, layout_.stencils()),
      links_(backend, layout_.links()),
      strips_(backend, layout_.strips()),
      strips_in_order_(backend, in_memory_order(layout_)),
      words_(backend, ensemble_),
      whole_{.lattices = {.words = words_.data(),
                          .group_words = share_.slab.kept_words(),
                          .width = ensemble.fold.width,
                          .groups = static_cast<int>(share_.groups.size()),
                          .groups_a_beta = ensemble.groups_a_beta(),
                          .degree = ensemble.shape.degree(),
                          .stencils = stencils_.data(),
                          .links = links_.data(),
                          .first_group = static_cast<int>(share_.groups.first),
                          .first_word = share_.slab.words().first},
             .strips = strips_in_order_.data(),
             .count = static_cast<int>(layout_.strips().size()),
             .colour = 0} {}

void LatticeField::for_each_colour(const std::function<void(const OnStrips&)>& redraw) {
  for (int colour = 0; colour < colours(); ++colour) {
    const auto redraw_any = [&](const IndexRange& strips) {
      if (strips.size() == 0) return;
      redraw({whole_.lattices, strips_.data() + strips.first, static_cast<int>(strips.size()),
              colour});
    };
    const LatticeLayout::Colour& strips = layout_.colours()[colour];
    redraw_any(strips.edges);
    words_.trade_halos([&] { redraw_any(strips.interior); });
  }
}

void LatticeField::give_labels(int beta, int chain, const ArraySink<std::uint8_t>& sink) const {
  const int group = chain / ensemble_.fold.width;
  const int member = chain % ensemble_.fold.width;
  const std::vector<std::uint32_t> words = words_.own(beta * ensemble_.groups_a_beta() + group);
  for (const IndexRange& batch : site_batches(ensemble_.shape, 1)) {
    std::vector<std::uint8_t> labels(batch.size());
    if (!words.empty()) {
      for_each_own_site(ensemble_, batch,
                        [&, own = &words[member]](std::int64_t i, std::int64_t word, int slot) {
                          labels[i] = layout_.label_in(own[word], slot);
                        });
    }
    fill_from_others(ensemble_.processes(), labels);
    if (ensemble_.processes().is_first()) sink(labels);
  }
}

std::vector<std::uint8_t> LatticeField::labels(int beta, int chain) const {
  std::vector<std::uint8_t> all;
  give_labels(beta, chain, sink_or({}, all, ensemble_.shape.sites()));
  return all;
}

Corner LatticeField::corner(int beta) const {
  const std::vector<std::uint32_t> words = words_.own(beta * ensemble_.groups_a_beta());
  const IndexRange held{share_.slab.words().first, share_.slab.words().first + std::ssize(words)};
  Corner corner = ensemble_.shape.corner([&](const Point& at) -> std::uint8_t {
    const auto [word, slot] = ensemble_.fold.place_of(at);
    return held.has(word) ? layout_.label_in(words[word - held.first], slot) : 0;
  });
  fill_from_others(ensemble_.processes(), corner.labels);
  return corner;
}

}  // namespace heatbath
