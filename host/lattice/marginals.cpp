#include "host/lattice/marginals.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

#include "heatbath/error.hpp"
#include "host/checkpoint/archive.hpp"
#include "host/model/site_batches.hpp"

namespace heatbath {

double Marginals::bytes(const Ensemble& ensemble, int labels) {
  // Each batch's totals may also be read back, and each site has a place.
  return ensemble.row_bytes() *
         (Batches::kCount * labels * (1 + 2 * kLabelsAWord) + 2 * kLabelsAWord);
}

Marginals::Marginals(const LatticeField& field, int beta, int labels, int planned_draws)
    : field_(field),
      labels_(labels),
      groups_(field.ensemble().groups_at(beta)),
      own_(groups_.within(field.ensemble().share().groups)),
      stretches_(planned_draws) {
  if (1.0 * planned_draws * field.ensemble().chains >= 0x1p32) {
    throw InputError("marginals count at most 2^32 draws; use fewer chains or sweeps");
  }
  const LatticeLayout& layout = field.layout();
  const std::size_t size = layout.blocks_size(labels);
  for (int batch = 0; batch < Batches::kCount; ++batch) {
    batches_.push_back({{field.backend(), size}, {field.backend(), size * kLabelsAWord}});
  }
  places_.resize(site_number(field.ensemble().share().slab.kept_words(), 0));
  layout.for_each_run({0, std::ssize(layout.strips())}, [&](const SiteRun& run) {
    for (int i = 0; i < run.sites; ++i) {
      places_[site_number(run.word(i), run.slot)] =
          run.in_blocks(i, labels * kLabelsAWord, run.slot);
    }
  });
}

std::int64_t Marginals::site_number(std::int64_t word, int slot) const {
  // The width is a power of two.
  return (word >> std::countr_zero<unsigned>(field_.layout().width())) * kLabelsAWord + slot;
}

void Marginals::add() {
  const int chains = field_.ensemble().chains;
  const auto groups = static_cast<int>(own_.size());
  for (int parity = 0; parity < std::min(chains, Batches::kCount); ++parity) {
    Batch& batch = batches_[chains == 1 ? stretches_.add().batch : parity];
    const int chains_of_parity = (chains + 1 - parity) / 2;
    batch.draws += chains_of_parity;
    for (int first = 0; first < groups;) {
      const int end = std::min(groups, first + TallyLabels::kMostRecent - batch.recent_groups);
      batch.recent_groups = (batch.recent_groups + end - first) % TallyLabels::kMostRecent;
      tally(batch, parity, first, end, batch.recent_groups == 0);
      first = end;
    }
  }
}

void Marginals::for_each_count(const IndexRange& sites, std::span<std::uint32_t> totals,
                               const auto& visit) const {
  if (own_.size() == 0) return;
  const int width = field_.layout().width();
  for_each_own_site(field_.ensemble(), sites, [&](std::int64_t i, std::int64_t word, int slot) {
    const std::int64_t first = places_[site_number(word, slot)];
    for (std::int64_t label = 0; label < labels_; ++label) {
      visit(i * labels_ + label, totals.subspan(first + label * kLabelsAWord * kMaxLanes, width));
    }
  });
}

std::vector<std::int64_t> Marginals::counts(const IndexRange& sites,
                                            std::span<std::uint32_t> totals) const {
  std::vector<std::int64_t> all(sites.size() * labels_);
  for_each_count(sites, totals, [&](std::int64_t i, std::span<std::uint32_t> lanes) {
    all[i] = std::accumulate(lanes.begin(), lanes.end(), std::int64_t{0});
  });
  field_.ensemble().processes().sum(all);
  return all;
}

Marginals::Spreads Marginals::give(const ArraySink<float>& sink) {
  const std::array totals{flushed_totals(batches_[0]), flushed_totals(batches_[1])};
  const std::array draws{batches_[0].draws, batches_[1].draws};
  const LatticeShape& shape = field_.ensemble().shape;
  double disagreement = 0;
  double variance = 0;
  double unevenness = 0;
  for (const IndexRange& sites : site_batches(shape, sizeof(std::int64_t) * labels_)) {
    const std::vector<std::int64_t> first = counts(sites, totals[0].values());
    const std::vector<std::int64_t> second = counts(sites, totals[1].values());
    std::vector<float> shares(first.size());
    for (std::size_t i = 0; i < shares.size(); ++i) {
      const double share = static_cast<double>(first[i] + second[i]) / (draws[0] + draws[1]);
      shares[i] = static_cast<float>(share);
      variance += share * (1 - share);
      disagreement += std::pow(static_cast<double>(first[i]) / draws[0] - share, 2);
      unevenness += std::pow(share - 1.0 / labels_, 2);
    }
    if (field_.ensemble().processes().is_first()) sink(shares);
  }
  const auto root_mean = [&](double sum) {
    return std::sqrt(sum / static_cast<double>(shape.sites()));
  };
  Spreads spreads{root_mean(variance), root_mean(unevenness), {}};
  if (draws[1] > 0) spreads.between_batches = root_mean(disagreement * draws[0] / draws[1]);
  return spreads;
}

void Marginals::describe(const Archive& archive) {
  stretches_.describe(archive.in("stretches"));
  describe(archive.in("even"), batches_[0]);
  describe(archive.in("odd"), batches_[1]);
}

void Marginals::describe(const Archive& archive, Batch& batch) {
  archive.value("draws", batch.draws);
  OnHost<std::uint32_t> totals = flushed_totals(batch);
  const LatticeShape& shape = field_.ensemble().shape;
  for (const IndexRange& sites : site_batches(shape, sizeof(std::int64_t) * labels_)) {
    std::vector<std::uint64_t> kept(sites.size() * labels_);
    if (!archive.is_loading()) std::ranges::copy(counts(sites, totals.values()), kept.begin());
    archive.piece("counts", shape.sites() * labels_, sites.first * labels_, std::span(kept));
    // Where the processes share out the chains, one of them takes all the counts.
    if (!archive.is_loading() || !own_.has(groups_.first)) continue;
    // Only their sum matters, and an even share cannot overflow.
    for_each_count(sites, totals.values(), [&](std::int64_t i, std::span<std::uint32_t> lanes) {
      for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
        lanes[lane] = static_cast<std::uint32_t>((kept[i] + lane) / lanes.size());
      }
    });
  }
  if (archive.is_loading()) totals.write_back();
}

OnHost<std::uint32_t> Marginals::flushed_totals(Batch& batch) {
  if (own_.size() > 0) tally(batch, 0, 0, 0, /*empties=*/true);
  return {field_.backend(), batch.totals,
          static_cast<std::size_t>(field_.layout().blocks_size(labels_ * kLabelsAWord))};
}

void Marginals::tally(Batch& batch, int parity, int first_group, int end_group, bool empties) {
  OnStrips strips = field_.whole();
  Lattices& lattices = strips.lattices;
  lattices.words += lattices.group_words * (own_.first - lattices.first_group);
  lattices.groups = 1;
  const auto chains_before = static_cast<int>(own_.first - groups_.first) * lattices.width;
  field_.backend().launch(TallyLabels{{strips},
                                      labels_,
                                      first_group,
                                      end_group,
                                      field_.ensemble().chains - chains_before,
                                      (parity + chains_before) % 2,
                                      batch.recent.data(),
                                      empties ? batch.totals.data() : nullptr},
                          {});
}

}  // namespace heatbath
