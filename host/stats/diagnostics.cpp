#include "heatbath/diagnostics.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <vector>

#include "heatbath/error.hpp"
#include "host/stats/effective_size.hpp"
#include "host/stats/heavy_tail.hpp"
#include "host/stats/moments.hpp"
#include "host/stats/normal_scores.hpp"
#include "host/stats/rhat.hpp"

namespace heatbath {
namespace {

void check_sizes(std::int64_t draws, std::int64_t chains, int superchains) {
  if (chains < 1 || draws % chains != 0) {
    throw InputError(std::to_string(draws) + " draws do not make " + std::to_string(chains) +
                     " chains of one length");
  }
  if (draws > std::numeric_limits<std::uint32_t>::max()) {
    throw InputError("diagnostics take fewer than 2^32 draws, not " + std::to_string(draws));
  }
  if (superchains < 0) {
    throw InputError("superchains must be 0 or more, not " + std::to_string(superchains));
  }
}

Diagnostics nothing_known() {
  Diagnostics found{
      {kUnknown, kUnknown, kUnknown, kUnknown}, kUnknown, {}, kUnknown, kUnknown, false};
  found.quantiles.fill(kUnknown);
  return found;
}

/// Holds one function of the draws after another, and measures it.
class Workspace {
 public:
  Workspace(std::size_t draws, std::int64_t chains, int superchains)
      : values_(draws),
        is_split_(std::ssize(values_) / chains >= 4),
        chains_(values_, chains, is_split_ ? Chains::Pieces::halves : Chains::Pieces::whole),
        superchains_(superchains) {}

  [[nodiscard]] std::span<double> values() { return values_; }
  [[nodiscard]] const Chains& chains() const { return chains_; }

  [[nodiscard]] double ess() const {
    return chains_.piece_length() >= 5 ? effective_size(chains_)
                                       : effective_size_of_ensemble(chains_, superchains_);
  }

  /// Raises both R-hats to those of the values.
  void raise_rhats(Diagnostics& found) const {
    if (is_split_) found.estimate.rhat = std::fmax(found.estimate.rhat, rhat(chains_));
    found.nested_rhat = std::fmax(found.nested_rhat, nested_rhat(chains_, superchains_));
  }

 private:
  std::vector<double> values_;
  bool is_split_;
  Chains chains_;
  int superchains_;
};

/// The draws are measured from their median and scaled by a power of two, so that sums of their
/// squares neither cancel nor leave the range of a double.
void find_moments(std::span<const double> draws, std::span<const double> sorted, Workspace& work,
                  Diagnostics& found) {
  const double largest =
      std::max({-sorted.front(), sorted.back(), std::numeric_limits<double>::min()});
  const double scale = std::ldexp(1.0, -std::ilogb(largest));
  const double origin = quantile(sorted, 0.5) * scale;
  std::ranges::transform(draws, work.values().begin(),
                         [&](double draw) { return draw * scale - origin; });
  found.estimate.mean = (origin + mean_of(work.values())) / scale;
  if (draws.size() > 1) found.sd = std::sqrt(variance_of(work.values())) / scale;
  found.estimate.error = found.sd / std::sqrt(work.ess());
}

double quantile_ess(std::span<const double> draws, double bound, Workspace& work) {
  std::ranges::transform(draws, work.values().begin(),
                         [&](double draw) { return static_cast<double>(draw <= bound); });
  return work.ess();
}

void drop_left_out(const Chains& chains, SortedDraws& sorted) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < sorted.values.size(); ++i) {
    if (chains.leaves_out(sorted.places[i])) continue;
    sorted.values[kept] = sorted.values[i];
    sorted.places[kept++] = sorted.places[i];
  }
  sorted.values.resize(kept);
  sorted.places.resize(kept);
}

}  // namespace

Diagnostics diagnose(std::span<const double> draws, std::int64_t chains, int superchains) {
  check_sizes(std::ssize(draws), chains, superchains);
  Diagnostics found = nothing_known();
  if (draws.empty() || !std::ranges::all_of(draws, [](double x) { return std::isfinite(x); })) {
    return found;
  }

  SortedDraws sorted = sort_draws(draws);
  std::ranges::transform(kQuantileLevels, found.quantiles.begin(),
                         [&](double level) { return quantile(sorted.values, level); });
  Workspace work(draws.size(), chains, superchains);
  find_moments(draws, sorted.values, work, found);
  found.tail_ess = std::min(quantile_ess(draws, found.quantiles.front(), work),
                            quantile_ess(draws, found.quantiles.back(), work));

  drop_left_out(work.chains(), sorted);
  write_normal_scores(sorted, work.values());
  found.estimate.ess = work.ess();
  work.raise_rhats(found);
  if (write_folded_normal_scores(sorted, work.values())) work.raise_rhats(found);
  found.has_heavy_tail =
      has_heavy_tail(sorted.values, std::min(found.estimate.ess, found.tail_ess));
  return found;
}

}  // namespace heatbath
