#include "cli/mh_plots.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace heatbath::cli {
namespace {

constexpr int kBins = 80;
constexpr int kCurvePoints = 400;

struct Range {
  double low;
  double high;

  [[nodiscard]] double at(double share) const { return low + share * (high - low); }
};

/// All the draws, unless some lie far beyond the 5% and 95% quantiles.
Range range_of(const MhResult& result, int variable, double reach) {
  const auto& quantiles = result.variables[variable].quantiles;
  Range range{quantiles[0], quantiles[4]};
  for (std::size_t i = variable; i < result.draws.size(); i += result.variables.size()) {
    range = {std::min(range.low, result.draws[i]), std::max(range.high, result.draws[i])};
  }
  const double margin = reach * (quantiles[4] - quantiles[0]);
  return {std::max(range.low, quantiles[0] - margin), std::min(range.high, quantiles[4] + margin)};
}

Curve histogram(const MhResult& result, int variable, const Range& range) {
  Curve curve{.name = "draws", .y = std::vector<double>(kBins), .style = Curve::Style::steps};
  for (int edge = 0; edge <= kBins; ++edge) curve.x.push_back(range.at(1.0 * edge / kBins));
  const double width = (range.high - range.low) / kBins;
  const double draws = 1.0 * result.run.chains * static_cast<double>(result.draws_a_chain);
  for (std::size_t i = variable; i < result.draws.size(); i += result.variables.size()) {
    const double bin = (result.draws[i] - range.low) / width;
    if (bin >= 0 && bin < kBins) curve.y[static_cast<int>(bin)] += 1 / (draws * width);
  }
  return curve;
}

/// With two variables, the other is summed over a grid.
Curve marginal(const MhOptions& options, const MhResult& result, int variable, const Range& range) {
  const bool has_other = result.variables.size() == 2;
  const int others = has_other ? 1000 : 1;
  const Range across = has_other ? range_of(result, 1 - variable, 5) : range;
  Curve curve{.name = "target", .y = std::vector<double>(kCurvePoints)};
  std::vector<double> points;
  for (int i = 0; i < kCurvePoints; ++i) {
    curve.x.push_back(range.at((i + 0.5) / kCurvePoints));
    for (int j = 0; j < others; ++j) {
      points.resize(points.size() + result.variables.size(), across.at((j + 0.5) / others));
      points[points.size() - result.variables.size() + variable] = curve.x.back();
    }
  }
  std::vector<double> heights = log_densities(options, points);
  std::ranges::replace_if(
      heights, [](double height) { return !std::isfinite(height); }, -HUGE_VAL);
  const double top = std::ranges::max(heights);
  for (std::size_t i = 0; i < heights.size(); ++i)
    curve.y[i / others] += std::exp(heights[i] - top);
  return curve;
}

double mean_height(const Curve& curve) {
  return std::accumulate(curve.y.begin(), curve.y.end(), 0.0) / static_cast<double>(curve.y.size());
}

}  // namespace

Plot trace_plot(const MhResult& result, int variable) {
  constexpr int kTracedChains = 4;
  const std::string& name = result.variables[variable].name;
  Plot plot{"Trace of " + name, "steps after the warm-up", name};
  for (int chain = 0; chain < std::min(result.run.chains, kTracedChains); ++chain) {
    Curve& curve = plot.curves.emplace_back(Curve{.name = fmt::format("chain {}", chain + 1)});
    for (std::int64_t draw = 0; draw < result.draws_a_chain; ++draw) {
      curve.x.push_back(static_cast<double>((draw + 1) * result.thinning));
      curve.y.push_back(
          result.draws[(chain * result.draws_a_chain + draw) * result.variables.size() + variable]);
    }
  }
  return plot;
}

Plot density_plot(const MhOptions& options, const MhResult& result, int variable) {
  const std::string& name = result.variables[variable].name;
  Plot plot{"Density of " + name, name, "density"};
  const Range range = range_of(result, variable, 0.4);
  if (range.low == range.high) return plot;
  plot.curves.push_back(histogram(result, variable, range));
  if (result.variables.size() > 2) return plot;

  Curve target = marginal(options, result, variable, range);
  const double scale = mean_height(plot.curves[0]) / mean_height(target);
  for (double& height : target.y) height *= scale;
  plot.curves.push_back(std::move(target));
  return plot;
}

}  // namespace heatbath::cli
