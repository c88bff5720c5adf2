// The Ising lattice's update and counts, against enumeration and against plain loops.

#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <numeric>
#include <vector>

#include "host/model/ising_field.hpp"
#include "host/model/lattice_shape.hpp"
#include "tests/engine/fixtures.hpp"
#include "tests/engine/statistics.hpp"

namespace heatbath::test {
namespace {

using Spins = std::vector<std::int8_t>;

struct Model {
  std::vector<std::int64_t> lengths;
  bool periodic = true;
  double field = 0;
  bool glass = false;
};

std::ostream& operator<<(std::ostream& out, const Model& model) {
  for (const auto length : model.lengths) out << length << "_";
  return out << (model.periodic ? "periodic" : "open") << (model.field != 0 ? "_field" : "")
             << (model.glass ? "_glass" : "");
}

/// A field on the fastest back end, and the same model as a plain list of bonds.
class Lattice {
 public:
  Lattice(const Model& model, double beta, int chains)
      : shape(model.lengths, model.periodic),
        field(*backend, shape.grid(), {{beta}, chains, model.field, model.glass, false}, 1),
        chains_(chains) {
    const auto words = field.bonds();
    std::int64_t stride = shape.sites();
    for (const std::int64_t length : model.lengths) {
      stride /= length;
      if (length == 1) continue;
      const auto axis = std::ranges::find(shape.strides(), stride) - shape.strides().begin();
      const Spins negated =
          model.glass ? shape.unpack(std::span(words).subspan(axis * shape.grid().words()))
                      : Spins(shape.sites(), -1);
      for (std::int64_t site = 0; site < shape.sites(); ++site) {
        const bool is_last = site / stride % length == length - 1;
        if (is_last && !model.periodic) continue;
        bonds.push_back({site, site + (is_last ? 1 - length : 1) * stride, -negated[site]});
      }
    }
  }

  [[nodiscard]] std::vector<Spins> states() const {
    const auto words = field.spins(chains_);
    std::vector<Spins> all(chains_);
    for (int chain = 0; chain < chains_; ++chain)
      all[chain] = shape.unpack(std::span(words).subspan(chain * shape.grid().words()));
    return all;
  }

  [[nodiscard]] std::int64_t bond_sum(const Spins& spins) const {
    std::int64_t sum = 0;
    for (const auto& [a, b, coupling] : bonds) sum += coupling * spins[a] * spins[b];
    return sum;
  }

  std::unique_ptr<Backend> backend = fastest_backend();
  LatticeShape shape;
  IsingField field;
  std::vector<std::array<std::int64_t, 3>> bonds;

 private:
  int chains_;
};

std::vector<double> sampled_joint(Lattice& lattice, std::uint32_t sweeps) {
  for (std::uint32_t sweep = 0; sweep < sweeps; ++sweep) lattice.field.sweep({1, sweep});
  std::vector<double> counts(std::size_t{1} << lattice.shape.sites());
  for (const Spins& spins : lattice.states()) {
    ++counts[std::accumulate(spins.rbegin(), spins.rend(), 0,
                             [](int bits, int spin) { return 2 * bits + (spin + 1) / 2; })];
  }
  return counts;
}

class SmallLattice : public testing::TestWithParam<Model> {};

TEST_P(SmallLattice, MatchesEnumeration) {
  constexpr double kBeta = 0.2;
  Lattice lattice(GetParam(), kBeta, 30000);
  const auto exact_joint = [&](double beta) {
    std::vector<double> weights;
    Spins spins(lattice.shape.sites());
    for (int bits = 0; bits < 1 << spins.size(); ++bits) {
      for (std::size_t i = 0; i < spins.size(); ++i) spins[i] = (bits >> i & 1) != 0 ? 1 : -1;
      weights.push_back(
          std::exp(beta * (static_cast<double>(lattice.bond_sum(spins)) +
                           GetParam().field * std::accumulate(spins.begin(), spins.end(), 0))));
    }
    return weights;
  };
  const std::vector<double> counts = sampled_joint(lattice, 30);
  EXPECT_GT(chi_square_p(counts, exact_joint(kBeta)), kSignificance);
  EXPECT_LT(chi_square_p(counts, exact_joint(1.25 * kBeta)), kSignificance * kSignificance);
}

INSTANTIATE_TEST_SUITE_P(
    Ising, SmallLattice,
    testing::Values(Model{{1}, true, 2}, Model{{2}}, Model{{7}}, Model{{6}, false}, Model{{3, 3}}, Model{{4, 2}},
                    Model{{2, 5}, true, 0.5}, Model{{3, 1, 3}, false, -0.5},
                    Model{{3, 3}, true, 0, true}, Model{{2, 4}, false, 0.5, true}, Model{{2, 3, 2}},
                    Model{{2, 2, 2}, false}, Model{{2, 2, 3}, true, 0.5, true}),
    testing::PrintToStringParamName());

TEST(IsingField, DrawsUniformlyAtInfiniteTemperature) {
  Lattice lattice({{3, 3}}, 0, 30000);
  EXPECT_GT(chi_square_p(sampled_joint(lattice, 1), std::vector<double>(512, 1)), kSignificance);
}

/// Shapes that cross words, layers, segments and tiles, with every kind of boundary and bond.
class LargeLattice : public testing::TestWithParam<Model> {};

TEST_P(LargeLattice, IsCountedRightAndBalancesEachSiteWithItsNeighbours) {
  constexpr double kBeta = 0.15;
  const int chains =
      1 + static_cast<int>(2'000'000 / LatticeShape(GetParam().lengths, true).sites());
  Lattice lattice(GetParam(), kBeta, chains);
  for (std::uint32_t sweep = 0; sweep < 20; ++sweep) lattice.field.sweep({1, sweep});
  const Buffer<LatticeCounts> buffer(*lattice.backend, chains);
  lattice.field.count(buffer.data());
  const auto counts = buffer.read();
  const auto states = lattice.states();
  ASSERT_EQ(lattice.shape.bonds(), std::ssize(lattice.bonds));

  // Callen's identity: s - tanh(beta local field) has mean 0 given every other spin. So it is
  // uncorrelated with each neighbour, which is checked for each distance along a bond.
  std::map<std::int64_t, std::array<double, 2>> by_distance;
  for (int chain = 0; chain < chains; ++chain) {
    const Spins& spins = states[chain];
    ASSERT_EQ(counts[chain].up_spins, std::ranges::count(spins, 1));
    ASSERT_EQ(2 * counts[chain].broken_bonds, std::ssize(lattice.bonds) - lattice.bond_sum(spins));
    std::vector<double> local(spins.size(), GetParam().field);
    for (const auto& [a, b, coupling] : lattice.bonds) {
      local[a] += static_cast<double>(coupling * spins[b]);
      local[b] += static_cast<double>(coupling * spins[a]);
    }
    for (const auto& [a, b, coupling] : lattice.bonds) {
      for (const auto& [site, other] : {std::pair(a, b), {b, a}}) {
        auto& [sum, terms] = by_distance[other - site];
        sum += (spins[site] - std::tanh(kBeta * local[site])) *
               static_cast<double>(coupling * spins[other]);
        ++terms;
      }
    }
  }
  for (const auto& [distance, totals] : by_distance) {
    EXPECT_LT(std::abs(totals[0]), 5 * std::sqrt(totals[1])) << distance;
  }
}

INSTANTIATE_TEST_SUITE_P(Ising, LargeLattice,
                         testing::Values(Model{{64}}, Model{{201}}, Model{{130}, false},
                                         Model{{64, 64}}, Model{{131, 67}},
                                         Model{{63, 523}, true, 0.3, true},
                                         Model{{70, 300}, false, 0, true}, Model{{127, 5, 33}},
                                         Model{{66, 6, 34}, true, 0, true},
                                         Model{{35, 129, 4}, false, 0.3}),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace heatbath::test
