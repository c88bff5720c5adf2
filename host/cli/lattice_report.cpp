#include "cli/lattice_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "cli/estimates.hpp"

namespace heatbath::cli {
namespace {

struct Quantity {
  const char* field;
  const char* label;
  const char* title;
  Estimate LatticeEstimates::*estimate;
};

constexpr std::array<Quantity, 5> kQuantities{{
    {"energy", "energy", "Energy per site", &LatticeEstimates::energy},
    {"abs_magnetization", "|m|", "Order parameter", &LatticeEstimates::abs_magnetization},
    {"specific_heat", "heat", "Specific heat", &LatticeEstimates::specific_heat},
    {"susceptibility", "chi", "Susceptibility", &LatticeEstimates::susceptibility},
    {"binder", "Binder", "Binder cumulant", &LatticeEstimates::binder},
}};

/// From dark blue through green to yellow, brighter all the way.
std::array<float, 3> colour_of(float share) {
  return {40 + 213 * std::pow(share, 3.0F), 20 + 215 * share, 95 + share * (250 - 300 * share)};
}

Plot trace_plot(const LatticeEstimates& estimates, const Quantity& quantity,
                std::vector<double> Trace::*values) {
  Plot plot{fmt::format("{} at β = {}", quantity.title, estimates.beta), "sweeps after the warm-up",
            quantity.label};
  for (const Trace& trace : estimates.traces) {
    Curve curve{.name = fmt::format("chain {}", plot.curves.size() + 1), .y = trace.*values};
    for (std::int64_t stretch = 1; stretch <= std::ssize(curve.y); ++stretch) {
      curve.x.push_back(static_cast<double>(stretch * estimates.trace_step));
    }
    plot.curves.push_back(std::move(curve));
  }
  return plot;
}

std::vector<std::vector<std::string>> table_of(const std::vector<LatticeEstimates>& scan) {
  std::vector<std::vector<std::string>> rows{{"β"}};
  for (const Quantity& quantity : kQuantities) rows[0].emplace_back(quantity.label);
  rows[0].insert(rows[0].end(), {"ESS", "R-hat"});
  for (const LatticeEstimates& at : scan) {
    auto& row = rows.emplace_back(1, fmt::format("{}", at.beta));
    for (const Quantity& quantity : kQuantities) row.push_back(text_of(at.*quantity.estimate));
    row.push_back(fixed(std::min(at.energy.ess, at.abs_magnetization.ess), 0));
    row.push_back(fixed(std::max(at.energy.rhat, at.abs_magnetization.rhat), 3));
  }
  return rows;
}

}  // namespace

LatticeReport::LatticeReport(std::string_view model, std::span<const std::int64_t> shape,
                             const LatticeOutputs& outputs)
    : outputs_(outputs), page_(fmt::format("{}, {}", model, fmt::join(shape, " × "))) {
  summary_["shape"] = std::vector(shape.begin(), shape.end());
}

void LatticeReport::add_sampling(const LatticeResult& result, int labels) {
  Json scan = Json::array();
  std::vector<double> unsettled;
  for (const LatticeEstimates& estimates : result.estimates) {
    scan.push_back(add_estimates(estimates));
    if (!estimates.converged) unsettled.push_back(estimates.beta);
  }
  if (scan.size() == 1) {
    for (const auto& field : scan.front().items()) summary_[field.key().c_str()] = field.value();
  } else {
    summary_["scan"] = scan;
  }
  if (!unsettled.empty()) {
    summary_.add_doubt(
        fmt::format("the chains have not settled at beta {}", fmt::join(unsettled, ", ")),
        "run again with more --warmup and --sweeps, with --tempering over a close list of betas, "
        "or for a ferromagnet with --algorithm swendsen-wang");
  }
  if (!result.swap_rates.empty()) {
    summary_["swap_rates"] = result.swap_rates;
    summary_.line("swap rates", fmt::format("{:.2f}", fmt::join(result.swap_rates, " ")));
  }
  summary_.add_effort(result.run, result.updates_per_ns);
  if (!outputs_.page) return;

  page_.paragraph(summary_.table("").back().back());
  page_.table(table_of(result.estimates));
  add_picture(result.corner, labels,
              fmt::format("The first chain's last state at β = {}", result.estimates[0].beta));
  add_plots(result.estimates);
}

void LatticeReport::add_picture(const Corner& corner, int labels, std::string_view caption) {
  if (!outputs_.page) return;
  Picture picture{corner.width, corner.height, 3, Depth::uint8, {}};
  for (const float label : corner.labels) {
    const auto colour = colour_of(label / static_cast<float>(labels - 1));
    picture.values.insert(picture.values.end(), colour.begin(), colour.end());
  }
  page_.picture(encode_image("corner.png", {std::move(picture), {}}).bytes,
                fmt::format("{} ({} × {} sites)", caption, corner.height, corner.width));
}

Status LatticeReport::finish(const RunReport& run) {
  summary_.add_run(run);
  if (outputs_.page) summary_.add_page(*outputs_.page, std::move(page_), run);
  return summary_.deliver(outputs_.json);
}

/// Adds one temperature's lines to the summary, and returns its JSON.
Json LatticeReport::add_estimates(const LatticeEstimates& estimates) {
  Json fields{{"beta", estimates.beta}};
  summary_.line("beta", fmt::format("{}", estimates.beta));
  for (const Quantity& quantity : kQuantities) {
    const Estimate& estimate = estimates.*quantity.estimate;
    fields[quantity.field] = json_of(estimate);
    summary_.line(fmt::format("  {}", quantity.label),
                  fmt::format("{:<28} ESS {:<8} R-hat {}", text_of(estimate),
                              fixed(estimate.ess, 0), fixed(estimate.rhat, 3)));
  }
  fields["converged"] = estimates.converged;
  return fields;
}

void LatticeReport::add_plots(std::vector<LatticeEstimates> scan) {
  std::ranges::sort(scan, {}, &LatticeEstimates::beta);
  for (const Quantity& quantity : std::span(kQuantities).first(scan.size() > 1 ? 5 : 0)) {
    Curve curve{.style = Curve::Style::points};
    for (const LatticeEstimates& at : scan) {
      curve.x.push_back(at.beta);
      curve.y.push_back((at.*quantity.estimate).mean);
      curve.error.push_back((at.*quantity.estimate).error);
    }
    page_.plot({quantity.title, "β", quantity.label, {std::move(curve)}});
  }

  constexpr std::size_t kMostTraced = 4;
  if (scan.size() > 1) page_.heading("Traces, the slowest first");
  std::ranges::stable_sort(scan, {}, [](const LatticeEstimates& at) {
    return std::fmin(std::fmin(at.energy.ess, at.abs_magnetization.ess), 1e300);
  });
  for (const LatticeEstimates& at : std::span(scan).first(std::min(scan.size(), kMostTraced))) {
    page_.plot(trace_plot(at, kQuantities[0], &Trace::energy));
    page_.plot(trace_plot(at, kQuantities[1], &Trace::abs_magnetization));
  }
}

}  // namespace heatbath::cli
