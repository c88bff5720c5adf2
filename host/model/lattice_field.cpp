#include "host/model/lattice_field.hpp"

#include <algorithm>
#include <utility>

#include "heatbath/error.hpp"
#include "host/checkpoint/archive.hpp"

namespace heatbath {
namespace {

/// As long as leaves each colour enough tiles for the device. A GPU wants twice as many, so that
/// few multiprocessors idle at the end, but not at the price of strips that are mostly set-up.
int strip_words(const Backend& backend, const Ensemble& ensemble) {
  constexpr std::int64_t kBlocksWorthASetUp = 4;
  const std::int64_t blocks_a_colour =
      ensemble.fold.group_words() / kMaxLanes * ensemble.groups() / 2;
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

Ensemble::Ensemble(LatticeShape lattice, int sites_a_word, std::vector<double> rising_betas,
                   int chains_a_beta)
    : shape(std::move(lattice)),
      slots(sites_a_word),
      betas(std::move(rising_betas)),
      chains(chains_a_beta),
      fold(LatticeFold::best(shape, slots, chains)) {
  // Blocks and tiles are numbered in 31 bits, which is enough for 128 GiB of lattices.
  if (groups() * fold.blocks(shape) >= 0x1p31) {
    throw InputError(
        "these lattices need more than 128 GiB of memory, which is the limit; use a smaller shape, "
        "or fewer chains or betas");
  }
}

double Ensemble::bytes() const {
  // The strips are kept on the host too. A row has a few short ones beside its full ones.
  const double rows = static_cast<double>(fold.axes[fold.order[0]].layers) *
                      static_cast<double>(fold.axes[fold.order[1]].layers);
  const double strips = 6 * rows + fold.blocks(shape) * kMaxLanes / Strip::kMaxWords;
  return 4.0 * groups() * static_cast<double>(fold.group_words()) + 3 * sizeof(Strip) * strips;
}

LatticeField::LatticeField(Backend& backend, const Ensemble& ensemble)
    : backend_(backend),
      ensemble_(ensemble),
      layout_(ensemble.shape, ensemble.fold, ensemble.slots, strip_words(backend, ensemble)),
      stencils_(backend, layout_.stencils()),
      links_(backend, layout_.links()),
      strips_(backend, layout_.strips()),
      strips_in_order_(backend, in_memory_order(layout_)),
      words_(backend, ensemble.fold.group_words() * ensemble.groups() + kMaxLanes),
      whole_{.lattices = {.words = words_.data(),
                          .group_words = ensemble.fold.group_words(),
                          .width = ensemble.fold.width,
                          .groups = ensemble.groups(),
                          .groups_a_beta = ensemble.groups_a_beta(),
                          .degree = ensemble.shape.degree(),
                          .stencils = stencils_.data(),
                          .links = links_.data()},
             .strips = strips_in_order_.data(),
             .count = static_cast<int>(layout_.strips().size()),
             .colour = 0} {
  int first = 0;
  for (const int end : layout_.colour_ends()) {
    colours_.push_back(
        {whole_.lattices, strips_.data() + first, end - first, static_cast<int>(colours_.size())});
    first = end;
  }
}

std::vector<std::uint8_t> LatticeField::labels(int beta, int chain) const {
  const std::vector<std::uint32_t> words = group_with(beta, chain);
  const std::uint32_t* own = words.data() + chain % layout_.width();
  std::vector<std::uint8_t> labels(ensemble_.shape.sites());
  layout_.for_each_site([&](const Point& at, const SitePlace& place) {
    labels[ensemble_.shape.index(at)] = layout_.label_in(own[place.word], place.slot);
  });
  return labels;
}

Corner LatticeField::corner(int beta) const {
  const std::vector<std::uint32_t> words = group_with(beta, 0);
  return ensemble_.shape.corner([&](const Point& at) {
    const WordAndSlot place = ensemble_.fold.place_of(at);
    return layout_.label_in(words[place.word], place.slot);
  });
}

void LatticeField::describe(const Archive& archive) {
  archive.buffer("words", words_, ensemble_.fold.group_words() * ensemble_.groups());
}

std::vector<std::uint32_t> LatticeField::group_with(int beta, int chain) const {
  const Lattices& lattices = whole_.lattices;
  const int group = beta * lattices.groups_a_beta + chain / lattices.width;
  return words_.read(group * lattices.group_words, lattices.group_words);
}

}  // namespace heatbath
