#include "cli/noise_plots.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "heatbath/image.hpp"

namespace heatbath::cli {
namespace {

constexpr std::int64_t kMostPixels = 500'000;

/// Equal parts of a range.
struct Bins {
  double least;
  double greatest;
  int count;

  [[nodiscard]] double edge(double bin) const { return least + bin * (greatest - least) / count; }
  [[nodiscard]] int of(double value) const {
    const double place = greatest > least ? (value - least) / (greatest - least) * count : 0;
    return static_cast<int>(std::clamp(place, 0.0, count - 1.0));
  }
};

struct Value {
  double clean;
  double removed;
  double deviation;
};

/// Evenly spread, and without those that were missing.
std::vector<Value> values_of(const Picture& noisy, const Denoised& result, int channel) {
  std::vector<Value> values;
  for (std::int64_t pixel = 0; pixel < noisy.pixels(); pixel += 1 + noisy.pixels() / kMostPixels) {
    const std::int64_t at = pixel * noisy.channels + channel;
    const double clean = result.mean.values[at];
    if (!std::isfinite(noisy.values[at])) continue;
    values.push_back({clean, noisy.values[at] - clean, result.uncertainty.values[at]});
  }
  return values;
}

/// The posterior mean of the squared noise is (noisy - mean)^2 + variance.
Curve level_curve(const std::vector<Value>& values, const Bins& bins) {
  constexpr int kLeastCount = 20;
  std::vector<double> squares(bins.count);
  std::vector<int> counts(bins.count);
  for (const auto& [clean, removed, deviation] : values) {
    squares[bins.of(clean)] += removed * removed + deviation * deviation;
    ++counts[bins.of(clean)];
  }
  Curve curve{.style = Curve::Style::points};
  for (int bin = 0; bin < bins.count; ++bin) {
    if (counts[bin] < kLeastCount) continue;
    curve.x.push_back(bins.edge(bin + 0.5));
    curve.y.push_back(std::sqrt(squares[bin] / counts[bin]));
  }
  return curve;
}

Curve removed_curve(const std::vector<Value>& values, const Bins& bins) {
  Curve curve{.y = std::vector<double>(bins.count), .style = Curve::Style::steps};
  for (int bin = 0; bin <= bins.count; ++bin) curve.x.push_back(bins.edge(bin));
  for (const Value& value : values) {
    curve.y[bins.of(value.removed)] += 100.0 / static_cast<double>(values.size());
  }
  return curve;
}

}  // namespace

std::vector<Plot> noise_plots(const Picture& noisy, const Denoised& result) {
  const auto [darkest, brightest] = finite_range(result.mean.values);
  const Bins brightness{darkest, brightest, 16};
  const double reach = *result.sigma > 0 ? 4 * *result.sigma : 1;
  const Bins removed{-reach, reach, 41};
  std::vector<Plot> plots{{"Noise level", "clean value", "standard deviation"},
                          {"What was removed", "before - after", "% of values"}};
  // In the order of the page's colours.
  constexpr std::array<std::pair<int, const char*>, 3> kChannels{
      {{2, "blue"}, {0, "red"}, {1, "green"}}};
  for (const auto& [channel, name] : kChannels) {
    if (channel >= noisy.channels) continue;
    const std::vector<Value> values = values_of(noisy, result, channel);
    plots[0].curves.push_back(level_curve(values, brightness));
    plots[1].curves.push_back(removed_curve(values, removed));
    for (Plot& plot : plots) plot.curves.back().name = noisy.channels > 1 ? name : "";
  }
  return plots;
}

}  // namespace heatbath::cli
