#include "host/chains/tails.hpp"

#include <cmath>
#include <numbers>

namespace heatbath {

bool falls_slowly(Backend& backend, const Target& target, const std::vector<double>& centre,
                  int axis, double width, const TailKind& kind) {
  std::vector<double> points;
  for (const double distance : {1, 10, 100, -1, -10, -100}) {
    points.insert(points.end(), centre.begin(), centre.end());
    points[points.size() - centre.size() + axis] += distance * kind.nearest * width;
  }
  const std::vector<double> heights = evaluate(backend, target, points);
  const auto is_slow = [&](int nearer) {
    const double fall = heights[nearer] - heights[nearer + 1];
    return fall > 0 && fall < kind.power * std::numbers::ln10;
  };
  return (is_slow(0) && is_slow(1)) || (is_slow(3) && is_slow(4));
}

void fill_tails(Backend& backend, ChainField& field, const std::vector<double>& sizes, int rounds) {
  constexpr int kScales = 6;
  constexpr int kSteps = 32;
  for (int turn = 0; turn < rounds * kScales; ++turn) {
    std::vector<double> scaled = sizes;
    for (double& size : scaled) size = std::ldexp(size, 2 * (turn % kScales));
    field.set_walk(Walk::apart(Move::uniform, scaled, sizes.size() > 1));
    backend.launch(field.job(Stream::chain_tails, turn * kSteps, kSteps));
  }
}

}  // namespace heatbath
