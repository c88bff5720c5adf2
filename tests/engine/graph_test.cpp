// Model files and their refusals; colours, cliques and separation against brute force.

#include <gtest/gtest.h>

#include <bit>
#include <cctype>
#include <numeric>
#include <utility>

#include "tests/engine/fixtures.hpp"

namespace heatbath::test {
namespace {

using ::testing::ElementsAre;
using Domain = QuadraticEnergy::Domain;
using Edges = std::vector<QuadraticEnergy::Edge>;
using Refusals = std::vector<std::pair<std::string, std::string>>;

constexpr const char* kUai =
    "MARKOV\n4\n2 3 1 2\n2\n2 1 0\n0\n\n6\n0 1e-300 1E300 .5 +2 3\n\n1\n7\n";
constexpr const char* kCoo = "# vartype=SPIN\n0 0 -1.5\n3 0 2e-1\n1 3 1\n3 1 2\n";
constexpr const char* kQubo = "c made up\np qubo 0 4 1 1\nc---\n2 2 -1\n0 2 0.5\n";
constexpr const char* kGset = "4 3\n1 2 1\n3 3 1\n3 2 -1\n";

void expect_refusals(const Refusals& refusals, const auto& parse) {
  for (const auto& refusal : refusals) {
    EXPECT_THAT([&] { parse(refusal.first); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(refusal.second)))
        << refusal.first;
  }
}

std::string replaced(std::string_view text, char letter, std::string_view with) {
  std::string result;
  for (const char& old : text) result += old == letter ? with : std::string_view(&old, 1);
  return result;
}

TEST(ModelFiles, UaiKeepsScopesAndEntriesAsWritten) {
  const FactorGraph model = FactorGraph::parse(kUai);
  EXPECT_THAT(model.cardinalities(), ElementsAre(2, 3, 1, 2));
  EXPECT_EQ(model.scopes(), (Lists<int>{{1, 0}, {0, 2, 2}}));
  EXPECT_EQ(model.tables(), (Lists<double>{{0, 1e-300, 1e300, 0.5, 2, 3, 7}, {0, 6, 7}}));
  EXPECT_EQ(FactorGraph::parse(std::string(kUai).replace(0, 6, "Bayes")), model);
}

TEST(ModelFiles, EdgeListsStayQuadratic) {
  const auto energy = [](std::string_view text) { return *FactorGraph::parse(text).quadratic(); };
  EXPECT_EQ(energy(kCoo),
            (QuadraticEnergy{Domain::spin, {-1.5, 0, 0, 0}, {{0, 3, 0.2}, {1, 3, 3}}}));
  EXPECT_EQ(energy(kQubo), (QuadraticEnergy{Domain::binary, {0, 0, -1, 0}, {{0, 2, 0.5}}}));
  EXPECT_EQ(energy(kGset),
            (QuadraticEnergy{Domain::spin, {0, 0, 0, 0}, {{0, 1, 1}, {1, 2, -1}}, true}));
  EXPECT_EQ(energy("#vartype = binary\n0 1 1").domain, Domain::binary);
  EXPECT_EQ(energy("0 1 1").domain, std::nullopt);
  EXPECT_EQ(energy("G0 2 nodes 1 edge\n1 2 1"), energy("2 1\n1.0e0 2 1"));
}

TEST(ModelFiles, ReadTheSameHoweverTheyAreSaved) {
  for (const std::string clean : {kUai, kCoo, kQubo, kGset}) {
    std::string capitals = clean;
    std::string utf16 = "\xFF\xFE";
    for (char& letter : capitals) {
      utf16 += {letter, '\0'};
      letter = static_cast<char>(std::toupper(letter));
    }
    for (const std::string& saved :
         {replaced(clean, '\n', "\r\n"), replaced(clean, '\n', "\r"),
          replaced(clean, '\n', " \n \n "), replaced(clean, '\n', " # a note\n"),
          replaced(clean, ' ', "\t"), replaced(clean, ' ', "\xC2\xA0"), "\xEF\xBB\xBF" + clean,
          clean.substr(0, clean.size() - 1), capitals, utf16}) {
      EXPECT_EQ(FactorGraph::parse(saved), FactorGraph::parse(clean)) << saved;
    }
  }
}

TEST(ModelFiles, MistakesAreRefusedWithTheirLine) {
  expect_refusals(
      {{" \n", "line 1: the file holds no model"},
       {"c only a comment", "the file ends where a model should be"},
       {"\n\x89PNG", "line 2: no UAI, dimod COO, qbsolv or Gset file"},
       {"MARKOV\n9000000\n2", "line 2: the number of variables is 9000000, more than the rest"},
       {"MARKOV 2 30000 30000 1 2 0 1\n900000000 1", "line 2: the size of a table is 900000000"},
       {"MARKOV 2 99999 99999 1\n2 0 1\n1 1", "line 2: a table may have at most"},
       {"MARKOV 2\n2 0 0", "line 2: a number of states must be a whole number from 1"},
       {"MARKOV 2 2 2 1\n2 0 2", "line 2: a variable must be a whole number from 0 to 1, not '2'"},
       {"MARKOV 2 2 2 1\n2 1 1\n4 1 1 1 1", "line 2: variable 1 is in one factor twice"},
       {"MARKOV 1 2 1 1 0\n3 1 1 1", "line 2: table 0 has the size 3, but its scope needs 2"},
       {"MARKOV 1 2 1 1 0 2\r\n-1\r\n1", "line 2: a table entry must be finite and not negative"},
       {"MARKOV 1 2 1 1 0 2\n0,5 1", "line 2: a table entry must be a number"},
       {"MARKOV 1 2 1 1 0 2\nnan 1", "not 'nan'"},
       {"MARKOV 1 2 1 1 0 2\n1e-999 1", "in a double's range"},
       {"MARKOV 1 2 1 1 0 2\n0 0", "line 2: table 0 is all 0"},
       {"MARKOV 1 2 1 1 0 2\n0.125\n", "line 2: the file ends where a table entry should be"},
       {"MARKOV 1 2 1 1 0 2 1 1\n1", "line 2: '1' follows the last table"},
       {"\n# vartype=INTEGER\n0 1 1", "line 2: the file's one vartype must be SPIN or BINARY"},
       {"# vartype=SPIN\n0 1 1\n# vartype=BINARY", "line 3: the file's one vartype"},
       {"0 1 1\n1 2\n2 3 1", "line 2: a line must be two variables and a weight"},
       {"0 1 1\n1 2 1 1", "line 2: a line must be two variables and a weight"},
       {"0 2000000000 1", "from 0 to 16777215"},
       {"0 1 1e308\n0 1 1e308", "finite sum"},
       {"3 2 1\n1 2 1\n2 3 1", "line 1: this is a COO term or a Gset header"},
       {"p qubo 0 4 1\n0 0 1", "line 1: the header must be"},
       {"p qubo 0 4 1 2\n0 0 1\n0 1 1", "promises 2 couplers, but the file holds 1"},
       {"3 2000000000\n1 2 1\n", "line 2: the header promises 2000000000 edges"},
       {"3 1\n0 2 1", "line 2: a variable must be a whole number from 1 to 3"}},
      FactorGraph::parse);
}

TEST(ModelFiles, EvidenceHasTwoLayouts) {
  const FactorGraph model = FactorGraph::parse(kUai);
  for (const char* text : {"2 1 2 0 1", "1\r\n2 0 1 1 2\r\n", "3\n0 1\n1 2\n0 1\n"}) {
    EXPECT_EQ(model.parse_evidence(text), (std::vector<Observation>{{0, 1}, {1, 2}})) << text;
  }
  EXPECT_EQ(model.parse_evidence("1 1 0"), (std::vector<Observation>{{1, 0}}));
  for (const char* none : {"0", "1\n0\n"}) EXPECT_TRUE(model.parse_evidence(none).empty());
  expect_refusals({{"", "the file ends where the number of observations"},
                   {"1 0", "cut-off"},
                   {"2 0 1 1", "needs 4 numbers after it, not 3"},
                   {"2\n1 0 1\n1 0 0", "one whole sample"},
                   {"1\n4 0", "line 2: a variable must be"},
                   {"1\n1 3", "line 2: the state of variable 1 must be a whole number from 0 to 2"},
                   {"2\n0 0\n0 1", "line 3: variable 0 is observed as both 0 and 1"}},
                  [&](std::string_view text) { return model.parse_evidence(text); });
}

/// Sets of up to 10 variables are bit masks.
std::vector<int> members_of(unsigned set) {
  std::vector<int> members;
  for (; set != 0; set &= set - 1) members.push_back(std::countr_zero(set));
  return members;
}

struct SmallModel {
  explicit SmallModel(Dice& dice) : model(std::vector<int>(1 + dice.below(10), 2)) {
    const int size = model.variables();
    near.resize(size);
    for (int i = 0; i < size; ++i) near[i] = 1U << i;
    for (int left = dice.below(3 * size); left > 0; --left) {
      unsigned scope = 0;
      for (int draws = 2 + dice.below(5) / 3; draws > 0; --draws) scope |= 1U << dice.below(size);
      model.add_factor(members_of(scope), std::vector<double>(1U << std::popcount(scope), 1));
      for (const int variable : members_of(scope)) near[variable] |= scope;
    }
  }

  FactorGraph model;
  std::vector<unsigned> near;  ///< Each variable with its neighbours.
};

NeighbourGraph graph_of(int variables, Edges edges) {
  return NeighbourGraph(FactorGraph(
      QuadraticEnergy{.linear = std::vector<double>(variables), .edges = std::move(edges)}));
}

TEST(NeighbourGraph, ColouringIsProperAndNoMoveWouldEvenIt) {
  Dice dice(1);
  for (int trial = 0; trial < 500; ++trial) {
    const SmallModel small(dice);
    const Lists<int> classes = NeighbourGraph(small.model).colour_classes();
    std::vector<int> all = classes.values;
    std::ranges::sort(all);
    ASSERT_EQ(all, members_of((1U << small.near.size()) - 1));
    for (std::size_t own = 0; own < classes.size(); ++own) {
      for (const int variable : classes[own]) {
        for (std::size_t other = 0; other < classes.size(); ++other) {
          const auto near = std::ranges::count_if(classes[other], [&](int member) {
            return (small.near[variable] >> member & 1) != 0;
          });
          ASSERT_TRUE(other == own ? near == 1
                                   : near > 0 || classes[other].size() + 1 >= classes[own].size());
        }
      }
    }
  }
}

TEST(NeighbourGraph, MaximalCliquesAreTheSetsEqualToTheirCommonNeighbours) {
  Dice dice(2);
  for (int trial = 0; trial < 500; ++trial) {
    const SmallModel small(dice);
    std::vector<std::vector<int>> cliques;
    for (unsigned set = 1; set < 1U << small.near.size(); ++set) {
      unsigned common = ~0U;
      for (const int variable : members_of(set)) common &= small.near[variable];
      if (common == set) cliques.push_back(members_of(set));
    }
    std::ranges::sort(cliques);
    Lists<int> expected;
    for (const std::vector<int>& clique : cliques) expected.add(clique);
    ASSERT_EQ(NeighbourGraph(small.model).maximal_cliques(), expected) << trial;
  }
}

TEST(NeighbourGraph, SeparationAgreesWithFlooding) {
  Dice dice(3);
  for (int trial = 0; trial < 2000; ++trial) {
    const SmallModel small(dice);
    std::array<unsigned, 5> sets{};
    for (int i = 0; i < small.model.variables(); ++i) sets[dice.below(5)] |= 1U << i;
    unsigned reached = sets[0];
    for (int round = 0; round < small.model.variables(); ++round) {
      for (const int variable : members_of(reached)) reached |= small.near[variable] & ~sets[2];
    }
    ASSERT_EQ(NeighbourGraph(small.model)
                  .separated(members_of(sets[0]), members_of(sets[1]), members_of(sets[2])),
              (reached & sets[1]) == 0);
  }
}

TEST(NeighbourGraph, HubsAndLargeCliquesAreQuick) {
  constexpr int kSpokes = 100'000;
  Edges wheel;
  for (int i = 1; i <= kSpokes; ++i) wheel.insert(wheel.end(), {{0, i}, {i, i % kSpokes + 1}});
  const NeighbourGraph hub = graph_of(kSpokes + 1, wheel);
  EXPECT_THAT(hub.colour_classes().starts, ElementsAre(0, 1, 1 + kSpokes / 2, 1 + kSpokes));
  EXPECT_EQ(hub.maximal_cliques()->size(), kSpokes);

  std::vector<int> all(FactorGraph::kMostVariablesInFactor);
  std::iota(all.begin(), all.end(), 0);
  FactorGraph constants(std::vector<int>(all.size(), 1));
  constants.add_factor(all, std::array{1.0});
  const NeighbourGraph complete(constants);
  EXPECT_EQ(complete.colour_classes().size(), all.size());
  EXPECT_EQ(complete.maximal_cliques(), (Lists<int>{all, {0, all.size()}}));
}

TEST(NeighbourGraph, GivesUpOnTooManyCliques) {
  Edges across_triples;
  for (int u = 0; u < 18; ++u) {
    for (int v = 0; v < u / 3 * 3; ++v) across_triples.push_back({u, v});
  }
  const NeighbourGraph graph = graph_of(18, across_triples);
  EXPECT_EQ(graph.maximal_cliques()->size(), 729);
  EXPECT_EQ(graph.maximal_cliques(1000), std::nullopt);
}

}  // namespace
}  // namespace heatbath::test
