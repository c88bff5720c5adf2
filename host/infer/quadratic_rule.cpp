#include <algorithm>
#include <array>
#include <cmath>

#include "host/checkpoint/archive.hpp"
#include "host/graph/holders.hpp"
#include "host/infer/batching.hpp"
#include "host/infer/graph_rule.hpp"
#include "host/infer/replica_share.hpp"

namespace heatbath {
namespace {

using Edge = QuadraticSites::Edge;
using Site = QuadraticSites::Site;

/// The kernel brings so many edges or sites into its cache ahead of their use, past the last too.
constexpr std::size_t kWarmedAhead = 4 * kMaxLanes;

/// A stage's variables, with like numbers of edges side by side, so that a CPU foresees where their
/// loops end and a warp's loops end together. They move only a short way, to keep their locality.
std::vector<int> by_like_degrees(const Stage& stage, const GraphProblem& problem,
                                 const Lists<std::size_t>& holders,
                                 const std::vector<bool>& is_earlier) {
  constexpr int kWindow = 4096;
  std::vector<std::array<int, 4>> keys;
  for (const Block& block : stage) {
    const int variable = block.front().variable;
    int earlier = 0;
    for (const std::size_t table : holders[variable]) {
      for (const int other : problem.scopes[table]) earlier += is_earlier[other] ? 1 : 0;
    }
    keys.push_back({static_cast<int>(keys.size()) / kWindow, earlier,
                    static_cast<int>(holders[variable].size()), variable});
  }
  std::ranges::sort(keys);
  std::vector<int> variables(keys.size());
  std::ranges::transform(keys, variables.begin(), [](const auto& key) { return key.back(); });
  return variables;
}

/// The sites in the order of a sweep, with their edges but no weights yet.
struct Layout {
  explicit Layout(const SweepDesign& design) {
    const GraphProblem& problem = design.problem;
    const Lists<std::size_t> holders = holders_of(problem.scopes, problem.variables());
    std::vector<bool> is_earlier(problem.variables());
    const auto add_edges = [&](int variable, bool earlier) {
      for (const std::size_t table : holders[variable]) {
        for (const int other : problem.scopes[table]) {
          if (other == variable || is_earlier[other] != earlier) continue;
          edges.push_back({static_cast<std::uint32_t>(other * kMaxLanes), 0});
          edge_tables.push_back(table);
        }
      }
      return static_cast<std::uint32_t>(edges.size());
    };
    std::uint32_t first = 0;
    for (const Stage& stage : design.passes.front()) {
      std::vector<Batching::Lump> lumps;
      for (const int variable : by_like_degrees(stage, problem, holders, is_earlier)) {
        const auto word = static_cast<std::uint32_t>(variable * kMaxLanes);
        sites.push_back({word, 0, first, add_edges(variable, true)});
        first = add_edges(variable, false);
        is_earlier[variable] = true;
        lumps.push_back({1, 8.0 + first - sites.back().first_edge});
      }
      batching.add_stage(lumps);
    }
    sites.push_back({0, 0, first, first});
  }

  std::vector<Site> sites;
  std::vector<Edge> edges;
  std::vector<std::size_t> edge_tables;
  Batching batching;
};

class QuadraticRule final : public GraphRule {
 public:
  QuadraticRule(Backend& backend, const SweepDesign& design)
      : backend_(backend),
        problem_(design.problem),
        layout_(design),
        launcher_(backend, layout_.batching),
        sites_(backend, layout_.sites.size() + kWarmedAhead),
        edges_(backend, layout_.edges.size() + kWarmedAhead) {}

  /// A pair's log weight is l00 + (l10 - l00) u + (l01 - l00) v + (l11 - l10 - l01 + l00) u v.
  Scale set_weights(const Lists<double>& logs) override {
    const auto coupling = [&](std::size_t table) {
      return logs[table][3] - logs[table][2] - logs[table][1] + logs[table][0];
    };
    std::vector<double> linear(problem_.variables());
    Scale scale{0, 0};
    for (std::size_t table = 0; table < logs.size(); ++table) {
      const std::span<const int> scope = problem_.scopes[table];
      scale.top += logs[table][0];
      for (std::size_t i = 0; i < scope.size(); ++i) {
        linear[scope[i]] += logs[table][scope.size() - i] - logs[table][0];
      }
      if (scope.size() == 2) scale.unit = std::max(scale.unit, std::abs(coupling(table)));
    }
    for (const double term : linear) scale.unit = std::max(scale.unit, std::abs(term));
    scale.unit = scale.unit > 0 ? std::ldexp(2, std::ilogb(scale.unit)) : 1;

    const auto energy = [&](double log) {
      return static_cast<float>(-log / scale.unit * QuadraticSites::kScale);
    };
    for (Site& site : layout_.sites) site.linear = energy(linear[site.word / kMaxLanes]);
    for (std::size_t i = 0; i < layout_.edges.size(); ++i) {
      layout_.edges[i].weight = energy(coupling(layout_.edge_tables[i]));
    }
    sites_.write(layout_.sites);
    edges_.write(layout_.edges);
    return scale;
  }

  void sweep(const Replicas& replicas, const Heat& heat, float /*penalty*/) override {
    const QuadraticSites model{sites_.data(), edges_.data()};
    const PartialSums parts = weigh(replicas);
    for (const OnBatches& batches : launcher_.launches(replicas)) {
      backend_.launch(replicas.depth == 4 ? Job(DrawQuadratic<4>{batches, model, heat, parts})
                                          : Job(DrawQuadratic<8>{batches, model, heat, parts}),
                      {});
    }
  }

  PartialSums weigh(const Replicas& replicas) override {
    const std::size_t rows =
        std::size_t{1} * replicas.groups * launcher_.batches() * replicas.depth;
    return {parts_.of_size(backend_, rows * kMaxLanes), launcher_.batches(), replicas.depth};
  }

  void describe(const Archive& archive, const Replicas& replicas,
                const ReplicaShare& share) override {
    weigh(replicas);
    share.describe(archive, "partial energies", parts_.buffer(),
                   replicas.groups / replicas.groups_a_beta);
  }

 private:
  Backend& backend_;
  const GraphProblem& problem_;
  Layout layout_;
  Launcher launcher_;
  Buffer<Site> sites_;
  Buffer<Edge> edges_;
  Resizable<float> parts_;
};

}  // namespace

std::unique_ptr<GraphRule> make_quadratic_rule(Backend& backend, const SweepDesign& design) {
  return std::make_unique<QuadraticRule>(backend, design);
}

}  // namespace heatbath
