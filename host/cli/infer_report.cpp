#include "cli/infer_report.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <utility>

#include "cli/estimates.hpp"
#include "cli/graph_files.hpp"
#include "heatbath/npy.hpp"

namespace heatbath::cli {
namespace {

constexpr std::size_t kMostShown = 30;

template <class Value>
std::string shortened(std::span<const Value> values, const char* format) {
  const auto shown = values.first(std::min(values.size(), kMostShown));
  return fmt::format(fmt::runtime(format), fmt::join(shown, " ")) +
         (shown.size() < values.size() ? " ..." : "");
}

void add_marginals(Report& report, const Inference& result, bool json) {
  const Lists<double>& marginals = result.marginals;
  if (json) report.add_written("marginals", as_json(marginals));
  if (json && result.sampling) report.add_written("errors", as_json(result.errors));
  for (std::size_t v = 0; v < std::min(marginals.size(), kMostShown); ++v) {
    report.line(fmt::format("variable {}", v),
                shortened(marginals[v], result.sampling ? "{:.4f}" : "{:.6f}"));
  }
  if (marginals.size() > kMostShown) report.line("...", "--json and --output have the rest");
}

void add_assignment(Report& report, const FactorGraph& model, const Inference& result) {
  const std::vector<int>& states = result.assignment;
  report["assignment"] = states;
  report["log10_weight"] = result.log10_weight;
  report.line("assignment", shortened(std::span(states), "{}"));
  report.line("log10 weight", fmt::format("{:.9g}", result.log10_weight));
  if (const auto cut = model.cut(states)) {
    report["cut"] = *cut;
    report.line("cut", fmt::format("{}", *cut));
  }
}

void add_sampling(Report& report, const Sampling& sampling, const RunReport& run) {
  if (sampling.error) report["error"] = *sampling.error;
  if (sampling.rhat) {
    report["rhat"] = *sampling.rhat;
    report.line("error", fmt::format("{:.2g} on average; R-hat at most {:.3f}", *sampling.error,
                                     *sampling.rhat));
  }
  if (sampling.ess) {
    report["ess"] = *sampling.ess;
    report.line("weights", fmt::format("worth {:.0f} equal ones", *sampling.ess));
  }
  if (sampling.hits) {
    report["hits"] = *sampling.hits;
    report.line("ended there", fmt::format("{} of {} chains", *sampling.hits, run.chains));
  }
  if (sampling.betas.size() > 1) {
    report["betas"] = sampling.betas;
    report["swap_rates"] = sampling.swap_rates;
    report["round_trips"] = sampling.round_trips;
    report.line("tempering",
                fmt::format("{} betas from {:.2g}; {:.0f} round trips a chain",
                            sampling.betas.size(), sampling.betas.front(), sampling.round_trips));
  }
  report["colours"] = sampling.colours;
  report["largest_block"] = sampling.largest_block;
  if (sampling.largest_block > 1) {
    report.line("blocks", fmt::format("of up to {} variables", sampling.largest_block));
  }
  report.add_effort(run, sampling.updates_per_ns);
}

Drawing drawing_of(const FactorGraph& model, const Inference& result) {
  const bool is_best = !result.assignment.empty();
  const auto node = [&, is_best](int v) {
    const double last = std::max(model.cardinalities()[v] - 1, 1);
    if (is_best) {
      return Node{.colour = result.assignment[v] / last,
                  .note = fmt::format("state {}", result.assignment[v])};
    }
    double mean = 0;
    for (int state = 0; const double chance : result.marginals[v]) mean += chance * state++;
    return Node{.colour = mean / last, .note = shortened(result.marginals[v], "{:.3f}")};
  };
  return {is_best ? "The best assignment" : "Each variable's mean state",
          node,
          {{.colour = 0.0, .note = "state 0"}, {.colour = 1.0, .note = "the last state"}}};
}

}  // namespace

void add_inference(Report& report, const FactorGraph& model, const Inference& result, bool json) {
  const char* method = result.sampling ? "gibbs" : "exact";
  report["method"] = method;
  report.line("method", method);
  if (result.log10_z) {
    report["log10_z"] = *result.log10_z;
    report.line("log10 Z", result.sampling
                               ? text_of(Estimate{*result.log10_z, *result.sampling->error})
                               : fmt::format("{:.9g}", *result.log10_z));
  }
  if (result.marginals.size() > 0) add_marginals(report, result, json);
  if (!result.assignment.empty()) add_assignment(report, model, result);
  report["updates_per_ns"] = nullptr;
  if (result.sampling) add_sampling(report, *result.sampling, result.run);
  report.add_run(result.run);
}

std::string encode_result(Task task, const Inference& result) {
  if (task == Task::normaliser) return fmt::format("PR\n{}\n", *result.log10_z);
  if (task == Task::best) {
    return fmt::format("MPE\n{} {}\n", result.assignment.size(), fmt::join(result.assignment, " "));
  }
  std::string text = fmt::format("MAR\n{}", result.marginals.size());
  for (std::size_t v = 0; v < result.marginals.size(); ++v) {
    text += fmt::format(" {} {}", result.marginals[v].size(), fmt::join(result.marginals[v], " "));
  }
  text += '\n';
  return text;
}

std::string encode_samples(const std::filesystem::path& path, const Lists<int>& samples,
                           int variables) {
  if (extension_of(path) == ".npy") {
    return encode_npy(samples.values, std::array<std::int64_t, 2>{std::ssize(samples), variables});
  }
  std::string text = "x0";
  for (int v = 1; v < variables; ++v) text += fmt::format(",x{}", v);
  text.reserve(text.size() + 2 * samples.values.size() + 1);
  for (std::size_t row = 0; row < samples.size(); ++row) {
    for (char separator = '\n'; const int state : samples[row]) {
      text += std::exchange(separator, ',');
      if (state < 10) {
        text += static_cast<char>('0' + state);  // Nearly all, and far quicker than formatting.
      } else {
        text += std::to_string(state);
      }
    }
  }
  text += '\n';
  return text;
}

void add_figures(Page& page, const FactorGraph& model, const Inference& result) {
  if (result.marginals.size() > 0 || !result.assignment.empty()) {
    page.graph(NeighbourGraph(model), drawing_of(model, result));
  }
  if (!result.sampling || result.sampling->swap_rates.empty()) return;
  const std::vector<double>& betas = result.sampling->betas;
  const Curve rates{.x = {betas.begin(), betas.end() - 1},
                    .y = result.sampling->swap_rates,
                    .style = Curve::Style::points};
  page.plot({"The tempering ladder", "share of β", "swaps taken with the next", {rates}});
}

}  // namespace heatbath::cli
