#include "host/infer/bridges.hpp"

#include <algorithm>

#include "host/checkpoint/archive.hpp"
#include "host/stats/moments.hpp"

namespace heatbath {

void Bridges::offer() {
  const int sweep = sweeps_++;
  if (sweep % interval_ != 0) return;
  const std::vector<double>& betas = field_.betas();
  const std::vector<double> energies = field_.energies();
  const std::size_t chains = field_.chains();
  for (std::size_t gap = origins_.size(); gap + 1 < betas.size(); ++gap) {
    origins_.push_back(mean_of(std::span(energies).subspan(gap * chains, 2 * chains)));
  }
  if (bins_.empty() || sweep > bins_.back().first_sweep * 1.05) {
    bins_.push_back({sweep, std::vector<double>(2 * betas.size() * kMaxLanes)});
  }

  const Snapshot coldest = field_.snapshot();
  for (std::size_t chain = 0; chain < chains; ++chain) {
    double* sums = &bins_.back().sums[chain % kMaxLanes];
    for (std::size_t gap = 0; gap < origins_.size(); ++gap, sums += 2 * kMaxLanes) {
      const auto odds_at = [&](std::size_t rung) {
        return std::exp((betas[gap + 1] - betas[gap]) *
                        (origins_[gap] - energies[rung * chains + chain]));
      };
      sums[0] += 1 / (1 + 1 / odds_at(gap));
      sums[kMaxLanes] += 1 / (1 + odds_at(gap + 1));
    }
    sums[0] += coldest.is_allowed(static_cast<int>(chain)) ? 1 : 0;
    sums[kMaxLanes] += 1;
  }
}

void Bridges::describe(const Archive& archive) {
  archive.count("sweeps", sweeps_, 0, Plan::kMaxSweeps);
  archive.list("origins", origins_);
  archive.expect(origins_.size() < field_.betas().size(), "origins");
  archive.parts("bins", bins_, std::min(sweeps_, 1), [&](const Archive& part, Bin& bin) {
    part.count("first sweep", bin.first_sweep);
    bin.sums.resize(2 * field_.betas().size() * kMaxLanes);
    part.values("sums", std::span(bin.sums));
  });
}

LogRatio Bridges::estimate(int forgotten) const {
  if (bins_.empty()) return {};
  const auto from = [&](int sweep) {
    return std::min(std::ranges::lower_bound(bins_, sweep, {}, &Bin::first_sweep), bins_.end() - 1);
  };
  const auto first = from(forgotten);
  const auto middle = from((forgotten + sweeps_) / 2);
  LogRatio ratio = estimate({first, bins_.end()});
  if (first == middle) return ratio;
  const double drift = estimate({first, middle}).mean - estimate({middle, bins_.end()}).mean;
  ratio.error = std::fmax(ratio.error, std::abs(drift) / 3);
  return ratio;
}

LogRatio Bridges::estimate(std::span<const Bin> bins) const {
  std::vector<double> sums(bins.front().sums.size());
  for (const Bin& bin : bins) std::ranges::transform(sums, bin.sums, sums.begin(), std::plus{});
  const std::vector<double>& betas = field_.betas();
  double log = 0;
  for (std::size_t gap = 0; gap < origins_.size(); ++gap) {
    log -= (betas[gap + 1] - betas[gap]) * origins_[gap];
  }
  // To first order, each lane's own estimate is off by the sum of its relative deviations.
  std::vector<double> deviations(kMaxLanes);
  for (std::size_t row = 0; row < 2 * betas.size(); ++row) {
    const auto lanes = std::span(sums).subspan(row * kMaxLanes, kMaxLanes);
    const double mean = mean_of(lanes);
    if (mean == 0) return {};
    const double sign = row % 2 == 0 ? 1 : -1;
    log += sign * std::log(mean);
    for (int lane = 0; lane < kMaxLanes; ++lane) deviations[lane] += sign * lanes[lane] / mean;
  }
  return {log, std::sqrt(variance_of(deviations) / kMaxLanes)};
}

}  // namespace heatbath
