#include "host/lattice/marginals.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "heatbath/error.hpp"
#include "host/checkpoint/archive.hpp"

namespace heatbath {

double Marginals::bytes(const Ensemble& ensemble, int labels) {
  // Each batch's totals are also read back, and the result is copied once.
  return Batches::kCount * ensemble.row_bytes() * labels * (1 + 2 * kLabelsAWord) +
         2.0 * sizeof(float) * labels * static_cast<double>(ensemble.shape.sites());
}

Marginals::Marginals(const LatticeField& field, int beta, int labels, int planned_draws)
    : field_(field), beta_(beta), labels_(labels), stretches_(planned_draws) {
  if (1.0 * planned_draws * field.ensemble().groups_a_beta() >= 0x1p32) {
    throw InputError("marginals count at most 2^32 draws; use fewer chains or sweeps");
  }
  const std::size_t size = field.layout().blocks_size(labels);
  for (int batch = 0; batch < Batches::kCount; ++batch) {
    batches_.push_back({{field.backend(), size}, {field.backend(), size * kLabelsAWord}});
  }
}

void Marginals::add() {
  const int chains = field_.ensemble().chains;
  const int groups = field_.ensemble().groups_a_beta();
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

void Marginals::give(PottsResult& result) {
  for (Batch& batch : batches_) tally(batch, 0, 0, 0, /*empties=*/true);
  const std::array totals{batches_[0].totals.read(), batches_[1].totals.read()};
  const std::array draws{batches_[0].draws, batches_[1].draws};
  const LatticeShape& shape = field_.ensemble().shape;
  const int width = field_.layout().width();

  result.marginals.resize(shape.sites() * labels_);
  // Whole numbers, so that the sums do not depend on the order of the sites.
  constexpr double kUnits = 0x1p26;
  std::int64_t disagreement = 0;
  std::int64_t variance = 0;
  field_.layout().for_each_site([&](const Point& at, const SitePlace& place) {
    float* marginals = &result.marginals[shape.index(at) * labels_];
    double apart = 0;
    double squares = 0;
    for (int label = 0; label < labels_; ++label) {
      const auto first = first_total(place, label);
      const auto count = [&](int batch) {
        return std::accumulate(&totals[batch][first], &totals[batch][first] + width, 0.0);
      };
      const double share = (count(0) + count(1)) / (draws[0] + draws[1]);
      marginals[label] = static_cast<float>(share);
      squares += share * share;
      apart += std::pow(count(0) / draws[0] - share, 2);
    }
    disagreement += std::llround(kUnits * apart);
    variance += std::llround(kUnits * (1 - squares));
  });
  const double unit = 1 / kUnits / static_cast<double>(shape.sites());
  result.marginal_spread = std::sqrt(unit * static_cast<double>(variance));
  if (draws[1] == 0) return;
  result.marginal_error = std::sqrt(unit * static_cast<double>(disagreement) * draws[0] / draws[1]);
}

void Marginals::describe(const Archive& archive) {
  stretches_.describe(archive.in("stretches"));
  describe(archive.in("even"), batches_[0]);
  describe(archive.in("odd"), batches_[1]);
}

void Marginals::describe(const Archive& archive, Batch& batch) {
  archive.value("draws", batch.draws);
  tally(batch, 0, 0, 0, /*empties=*/true);
  std::vector<std::uint32_t> totals = batch.totals.read();
  const LatticeShape& shape = field_.ensemble().shape;
  const int width = field_.layout().width();
  std::vector<std::uint64_t> counts(shape.sites() * labels_);
  const auto for_each_lane = [&](const auto& visit) {
    field_.layout().for_each_site([&](const Point& at, const SitePlace& place) {
      for (int label = 0; label < labels_; ++label) {
        std::uint64_t& count = counts[shape.index(at) * labels_ + label];
        std::uint32_t* lanes = &totals[first_total(place, label)];
        for (int lane = 0; lane < width; ++lane) visit(count, lane, lanes[lane]);
      }
    });
  };
  for_each_lane([](std::uint64_t& count, int /*lane*/, std::uint32_t total) { count += total; });
  archive.values("counts", std::span(counts));
  if (!archive.is_loading()) return;
  // Only their sum matters, and an even share cannot overflow.
  for_each_lane([&](std::uint64_t count, int lane, std::uint32_t& total) {
    total = static_cast<std::uint32_t>((count + lane) / width);
  });
  batch.totals.write(totals);
}

void Marginals::tally(Batch& batch, int parity, int first_group, int end_group, bool empties) {
  OnStrips strips = field_.whole();
  Lattices& lattices = strips.lattices;
  lattices.words += lattices.group_words * lattices.groups_a_beta * beta_;
  lattices.groups = 1;
  field_.backend().launch(TallyLabels{{strips},
                                      labels_,
                                      first_group,
                                      end_group,
                                      field_.ensemble().chains,
                                      parity,
                                      batch.recent.data(),
                                      empties ? batch.totals.data() : nullptr},
                          {});
}

}  // namespace heatbath
