#include "host/denoise/dot_pattern.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "host/denoise/sheet.hpp"

namespace heatbath {
namespace {

/// Along an axis. A pattern has several steps, and long ones too, unlike a sensor's faulty pairs.
constexpr int kShortestStep = 5;
constexpr int kLongestStep = 40;

/// Counts the steps from a dot to lower ones that go right by x - kLongestStep and down by y.
void count_steps(const Dot& start, const std::vector<Dot>& all, Sheet& steps) {
  auto dot = std::ranges::upper_bound(all, start.y, {}, &Dot::y);
  for (; dot != all.end() && dot->y <= start.y + kLongestStep; ++dot) {
    if (dot->channel != start.channel || std::abs(dot->x - start.x) > kLongestStep) continue;
    ++steps.at(dot->x - start.x + kLongestStep, dot->y - start.y);
  }
}

}  // namespace

bool is_dot_pattern(const std::vector<Dot>& some, const std::vector<Dot>& all) {
  constexpr std::size_t kMostStarts = 128;
  Sheet steps(2 * kLongestStep + 1, kLongestStep + 1);
  double starts = 0;
  for (std::size_t i = 0; i < some.size(); i += 1 + some.size() / kMostStarts, ++starts) {
    count_steps(some[i], all, steps);
  }
  const double least = 4 + starts / 10;
  // Short steps are commoner wherever dots are easier to see in some parts than in others.
  const auto stands_out = [&](int x, int y, double count, int bins) {
    if (count <= least) return false;
    const double usual = bins * double{steps.mean_round(x, y, 6, 6)};
    return count > usual + std::max(2 + 4.5 * std::sqrt(usual), least);
  };
  // Steps along a row or a column are left out, since a sensor's faults gather in those.
  std::optional<Dot> first;
  for (int y = 1; y < kLongestStep; ++y) {
    for (int x = 0; x < 2 * kLongestStep; ++x) {
      const int right = x < kLongestStep ? kLongestStep - x - 1 : x - kLongestStep;
      if (right == 0 || std::max(right, y) < kShortestStep) continue;
      // A pitch need not be whole, so steps are also taken 2 x 2 together.
      const double square =
          steps.at(x, y) + steps.at(x + 1, y) + steps.at(x, y + 1) + steps.at(x + 1, y + 1);
      if (!stands_out(x, y, steps.at(x, y), 1) && !stands_out(x, y, square, 4)) continue;
      if (!first) first = {x, y, 0};
      if (std::max(std::abs(x - first->x), y - first->y) >= kShortestStep) return true;
    }
  }
  return false;
}

}  // namespace heatbath
