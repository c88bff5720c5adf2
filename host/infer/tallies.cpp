#include "host/infer/tallies.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "host/checkpoint/archive.hpp"

namespace heatbath {
namespace {

/// Each lane's count in the first half, and then in the second.
using Halves = std::array<double, 2 * kMaxLanes>;

std::vector<std::int64_t> count_starts(const GraphProblem& problem) {
  std::vector<std::int64_t> starts{0};
  for (const int states : problem.cardinalities) starts.push_back(starts.back() + states - 1);
  for (int flag = 0; flag < 2; ++flag) starts.push_back(starts.back() + 1);
  return starts;
}

double sum_of(const Halves& counts) { return std::accumulate(counts.begin(), counts.end(), 0.0); }

/// The share of the draws that are in one state.
struct Share {
  Share(const Halves& counts, const Halves& draws, int chains_a_lane) {
    const double total = sum_of(draws);
    mean = sum_of(counts) / total;
    double of_lanes = 0;
    double of_halves = 0;
    double early_excess = 0;
    double early_draws = 0;
    for (int lane = 0; lane < kMaxLanes; ++lane) {
      const double early = counts[lane] - mean * draws[lane];
      const double late = counts[kMaxLanes + lane] - mean * draws[kMaxLanes + lane];
      of_lanes += (early + late) * (early + late);
      of_halves += early * early + late * late;
      early_excess += early;
      early_draws += draws[lane];
    }
    error = std::sqrt(of_lanes * kMaxLanes / (kMaxLanes - 1)) / total;
    if (early_draws > 0 && early_draws < total) {
      drift = std::abs(early_excess) * total / (early_draws * (total - early_draws)) / 2;
    }
    // Split R-hat, with the variance of a single chain's mean worked out from its lane's.
    const double between = of_halves * 2 * kMaxLanes / (total * total) * chains_a_lane;
    if (between > 0) rhat = 1 / std::sqrt(std::max(1 - between / (mean * (1 - mean)), 1e-4));
  }

  double mean;
  double error;
  double drift = 0;
  double rhat = 1;
};

}  // namespace

Tallies::Tallies(const GraphField& field, const GraphProblem& problem, std::optional<int> rung)
    : field_(field),
      rung_(rung),
      starts_(count_starts(problem)),
      starts_on_device_(field.backend(), starts_),
      counts_(field.backend(), starts_.back() * kMaxLanes),
      marks_{{0, std::vector<std::uint64_t>(starts_.back() * kMaxLanes)}} {}

void Tallies::add() {
  Replicas replicas = field_.replicas();
  if (rung_) replicas.groups = (*rung_ + 1) * replicas.groups_a_beta;
  // Tiles that share counts add to them atomically, which only a GPU does quickly.
  Backend& backend = field_.backend();
  backend.launch(TallyReplicas{replicas, starts_on_device_.data(), counts_.data(),
                               rung_.has_value(), backend.is_gpu() ? 1 : replicas.groups_a_beta},
                 {});
  ++sweeps_;
}

void Tallies::mark() { marks_.push_back(now()); }

Tallies::Mark Tallies::now() const {
  const std::vector<std::uint32_t> low = low_words();
  Mark next{sweeps_, marks_.back().counts};
  for (std::size_t i = 0; i < low.size(); ++i) {
    next.counts[i] += low[i] - static_cast<std::uint32_t>(next.counts[i]);
  }
  return next;
}

std::vector<std::uint32_t> Tallies::low_words() const {
  const std::vector<std::uint32_t> own = counts_.read();
  std::vector<std::int64_t> sums(own.begin(), own.end());
  field_.processes().sum(sums);
  return {sums.begin(), sums.end()};
}

void Tallies::forget(int sweeps) {
  while (marks_.size() > 2 && marks_[1].sweeps <= sweeps) marks_.pop_front();
}

void Tallies::describe(const Archive& archive) {
  const std::size_t size = starts_.back() * kMaxLanes;
  std::vector<std::uint32_t> counts = low_words();
  archive.values("counts", std::span(counts));
  if (archive.is_loading() && field_.processes().is_first()) counts_.write(counts);
  archive.count("sweeps", sweeps_, 0, Plan::kMaxSweeps);
  archive.parts("marks", marks_, 1, [&](const Archive& part, Mark& mark) {
    part.count("sweeps", mark.sweeps, 0, sweeps_);
    mark.counts.resize(size);
    part.values("counts", std::span(mark.counts));
  });
}

SampledMarginals Tallies::marginals() const {
  const Mark& first = marks_.front();
  const std::optional<Mark> unmarked =
      sweeps_ > marks_.back().sweeps ? std::optional(now()) : std::nullopt;
  const Mark& last = unmarked ? *unmarked : marks_.back();
  const Mark& middle = *std::ranges::min_element(marks_, {}, [&](const Mark& mark) {
    return std::abs(2 * mark.sweeps - first.sweeps - last.sweeps);
  });
  const auto halves = [&](std::int64_t row) {
    Halves counts;
    for (int lane = 0; lane < kMaxLanes; ++lane) {
      const std::int64_t i = row * kMaxLanes + lane;
      counts[lane] = static_cast<double>(middle.counts[i] - first.counts[i]);
      counts[kMaxLanes + lane] = static_cast<double>(last.counts[i] - middle.counts[i]);
    }
    return counts;
  };
  const Replicas& replicas = field_.replicas();
  const Halves draws = halves(starts_[replicas.forbidden_row()]);
  SampledMarginals result{.draws = sum_of(draws)};
  if (result.draws == 0) return result;
  result.round_trips = sum_of(halves(starts_[replicas.from_hottest_row()])) / field_.chains();

  int free = 0;
  std::vector<Halves> counts;
  for (int v = 0; v < replicas.variables; ++v) {
    counts.assign(1, draws);
    for (std::int64_t row = starts_[v]; row < starts_[v + 1]; ++row) {
      counts.push_back(halves(row));
      std::ranges::transform(counts[0], counts.back(), counts[0].begin(), std::minus{});
    }
    double error = 0;
    double unrest = 0;
    for (const Halves& of_state : counts) {
      const Share share(of_state, draws, field_.chains() / kMaxLanes);
      result.means.values.push_back(share.mean);
      result.errors.values.push_back(share.error);
      error = std::max(error, share.error);
      unrest = std::max({unrest, share.error, share.drift});
      result.rhat = std::max(result.rhat, share.rhat);
    }
    result.means.starts.push_back(result.means.values.size());
    free += counts.size() > 1 ? 1 : 0;
    result.error += error;
    result.mean_unrest += unrest;
    result.worst_unrest = std::max(result.worst_unrest, unrest);
  }
  result.errors.starts = result.means.starts;
  result.error /= std::max(free, 1);
  result.mean_unrest /= std::max(free, 1);
  return result;
}

}  // namespace heatbath
