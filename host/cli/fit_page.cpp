#include "cli/fit_page.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace heatbath::cli {
namespace {

constexpr std::size_t kMostRows = 60;
constexpr std::size_t kMostEntries = 32;

using Table = std::vector<std::vector<std::string>>;

Drawing drawing_of(const Samples& samples) {
  const auto node = [&samples](int variable) {
    const std::vector<int>& states = samples.states[variable];
    const double share =
        static_cast<double>(std::ranges::count(states, 0)) / static_cast<double>(states.size());
    return Node{.colour = 1 - share, .note = fmt::format("in state 0 in {:.1f}%", 100 * share)};
  };
  return {
      "How often the samples have each variable in state 0",
      node,
      {{.colour = 0.0, .note = "always"}, {.note = "in half"}, {.colour = 1.0, .note = "never"}}};
}

Table strongest_terms(const QuadraticEnergy& energy) {
  std::vector<QuadraticEnergy::Edge> terms = energy.edges;
  for (int v = 0; v < std::ssize(energy.linear); ++v) terms.push_back({v, v, energy.linear[v]});
  std::ranges::stable_sort(terms, {}, [](const auto& term) { return -std::abs(term.weight); });
  terms.resize(std::min(terms.size(), kMostRows));
  Table rows{{"Term", "Weight in the energy"}};
  for (const auto& [u, v, weight] : terms) {
    rows.push_back({u == v ? fmt::format("β {}", v) : fmt::format("α {}, {}", u, v),
                    fmt::format("{:.4f}", weight)});
  }
  return rows;
}

Table first_tables(const FactorGraph& model) {
  Table rows{{"Scope", "Entries, with the last variable changing fastest"}};
  for (std::size_t i = 0; i < std::min(model.tables().size(), kMostRows); ++i) {
    const std::span<const double> table = model.tables()[i];
    rows.push_back(
        {fmt::format("{}", fmt::join(model.scopes()[i], ", ")),
         fmt::format("{:.3g}{}", fmt::join(table.first(std::min(table.size(), kMostEntries)), ", "),
                     table.size() > kMostEntries ? ", ..." : "")});
  }
  return rows;
}

}  // namespace

void add_model(Page& page, const FactorGraph& model, const Samples& samples) {
  page.graph(NeighbourGraph(model), drawing_of(samples));
  const auto& energy = model.quadratic();
  page.heading(energy ? "Terms, the strongest first" : "Tables");
  page.table(energy ? strongest_terms(*energy) : first_tables(model));
  const std::size_t all =
      energy ? energy->edges.size() + energy->linear.size() : model.tables().size();
  if (all > kMostRows)
    page.paragraph(fmt::format("The model's file has the other {}.", all - kMostRows));
}

}  // namespace heatbath::cli
