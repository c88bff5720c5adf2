#include "host/stats/normal_scores.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace heatbath {
namespace {

/// The inverse of the normal distribution function, which is fast for a level near the last one:
/// Newton's method moves a point z to within 0.001 of the answer, and a Taylor series finishes.
class NormalQuantiles {
 public:
  double at(double level) {
    while (std::abs(step_to(level)) > 1e-3) move_to(z_ + std::clamp(step_to(level), -1.0, 1.0));
    const double w = step_to(level);
    return z_ + w * (1 + w * (second_ + w * (third_ + w * fourth_)));
  }

 private:
  static constexpr double kRootOfTwoPi = std::numbers::sqrt2 / std::numbers::inv_sqrtpi;

  [[nodiscard]] double step_to(double level) const { return (level - level_) * slope_; }

  void move_to(double z) {
    z_ = z;
    level_ = std::erfc(-z / std::numbers::sqrt2) / 2;
    slope_ = kRootOfTwoPi * std::exp(z * z / 2);
    second_ = z / 2;
    third_ = (1 + 2 * z * z) / 6;
    fourth_ = z * (7 + 6 * z * z) / 24;
  }

  double z_ = 0;
  double level_ = 0.5;
  double slope_ = kRootOfTwoPi;
  double second_ = 0;
  double third_ = 1.0 / 6;
  double fourth_ = 0;
};

/// Scores the draws from the lowest rank up, a group of equals at a time.
class Scorer {
 public:
  explicit Scorer(std::size_t draws) : level_a_rank_(1 / (static_cast<double>(draws) + 0.25)) {}

  double next(std::size_t equals) {
    const double rank = ranked_ + static_cast<double>(equals + 1) / 2;
    ranked_ += static_cast<double>(equals);
    return quantiles_.at((rank - 0.375) * level_a_rank_);
  }

 private:
  double level_a_rank_;
  double ranked_ = 0;
  NormalQuantiles quantiles_;
};

}  // namespace

void write_normal_scores(const SortedDraws& sorted, std::span<double> scores) {
  const auto& [values, places] = sorted;
  Scorer scorer(values.size());
  for (std::size_t first = 0, end = 0; first < values.size(); first = end) {
    while (end < values.size() && values[end] == values[first]) ++end;
    const double score = scorer.next(end - first);
    for (std::size_t i = first; i < end; ++i) scores[places[i]] = score;
  }
}

bool write_folded_normal_scores(const SortedDraws& sorted, std::span<double> scores) {
  const auto& [values, places] = sorted;
  const std::size_t size = values.size();
  const double median = std::midpoint(values[(size - 1) / 2], values[size / 2]);
  Scorer scorer(size);
  // The draws from `low` up to `high` have their scores, and the range grows from the middle.
  for (std::size_t low = size / 2, high = low; high - low < size;) {
    const std::size_t old_low = low;
    const std::size_t old_high = high;
    const double distance = std::min(low > 0 ? median - values[low - 1] : HUGE_VAL,
                                     high < size ? values[high] - median : HUGE_VAL);
    while (low > 0 && median - values[low - 1] == distance) --low;
    while (high < size && values[high] - median == distance) ++high;
    const double score = scorer.next(old_low - low + high - old_high);
    for (std::size_t i = low; i < old_low; ++i) scores[places[i]] = score;
    for (std::size_t i = old_high; i < high; ++i) scores[places[i]] = score;
  }
  return scores[places.front()] != scores[places[size / 2]] ||
         scores[places.back()] != scores[places[size / 2]];
}

}  // namespace heatbath
