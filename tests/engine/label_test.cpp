// The draws of the cliques' labels against the terms of the potentials.

#include <gtest/gtest.h>

#include <vector>

#include "tests/engine/fixtures.hpp"
#include "tests/engine/photo_fields.hpp"
#include "tests/engine/statistics.hpp"

namespace heatbath::test {
namespace {

using Windows = std::vector<ExactWindow>;  ///< One for each channel.

ExactWindow random_window(Dice& dice, float contrast) {
  ExactWindow window;
  for (double& pixel : window) pixel = std::round(128 + contrast * dice.normal());
  return window;
}

/// The labels after some draws, in planes that are tiled with the windows.
std::vector<std::uint32_t> labels_of(const PhotoGrid& grid, const Prior::Mixture& mixture,
                                     const Windows& windows, std::uint32_t draws) {
  const auto pixel = [&](int x, int y, int channel) {
    return static_cast<float>(windows[channel][y % 4 * 4 + x % 4]);
  };
  const auto backend = fastest_backend();
  PhotoField field(*backend, grid, {});
  field.set_prior(PriorTables(mixture));
  field.start(start_from(grid, pixel, pixel, {{Guess::exactly(1)}}));
  for (std::uint32_t sweep = 0; sweep < draws; ++sweep) field.draw_labels({1, sweep});
  return field.labels();
}

/// The place of a label among exact_terms().
int term_of(std::uint32_t label) {
  return static_cast<int>(label % 32 * 8 + clique::scale_of(label));
}

/// Over the many cliques that see the windows.
std::vector<double> label_counts(const Prior::Mixture& mixture, const Windows& windows, int side,
                                 std::uint32_t draws) {
  const PhotoGrid grid{side, side, 1, static_cast<int>(windows.size())};
  const auto labels = labels_of(grid, mixture, windows, draws);
  std::vector<double> counts(grid.channels == 1 ? 256 : 256 * 8);
  for (int y = 0; y < side; y += 4) {
    for (int x = 0; x < side; x += 4) {
      const int term = term_of(labels[grid.index(0, y, x)]);
      ++counts.at(grid.channels == 1 ? term : term * 8 + term_of(labels[grid.index(1, y, x)]) % 8);
    }
  }
  return counts;
}

void expect_terms(const Prior::Mixture& mixture, const std::vector<double>& counts,
                  Windows windows) {
  EXPECT_GT(chi_square_p(counts, exact_terms(mixture, windows)), kSignificance);
  for (double& pixel : windows.back()) pixel *= windows.size() == 1 ? 1.1 : 1.5;
  EXPECT_LT(chi_square_p(counts, exact_terms(mixture, windows)), kSignificance * kSignificance);
}

TEST(CliqueLabels, FollowThePotentialsTerms) {
  const Prior::Mixture mixture = unlinked(Prior::builtin().grey);
  Dice dice(1);
  for (const float contrast : {4.0F, 20.0F, 100.0F}) {
    SCOPED_TRACE(contrast);
    const Windows windows{random_window(dice, contrast)};
    expect_terms(mixture, label_counts(mixture, windows, 1000, 1), windows);
  }
}

/// Matrices that are much alike and weights that are not, so that the two Gibbs steps soon mix.
Prior::Mixture even_mixture(std::size_t matrices, Dice& dice) {
  Prior::Mixture mixture =
      unlinked(matrices == 1 ? Prior::builtin().grey : Prior::builtin().colour);
  for (Prior::Component& component : mixture.components) {
    for (std::vector<double>& matrix : component.matrices) {
      for (std::size_t i = 0; i < matrix.size(); ++i) {
        matrix[i] = i % 16 == 0 ? 0.03 * (1 + dice.uniform()) : 0;
      }
      matrix[3] = matrix[45] = 0.02;
    }
    for (double& log_weight : component.log_weights) log_weight = dice.normal();
  }
  return mixture;
}

TEST(CliqueLabels, InColourShareAComponent) {
  Dice dice(2);
  const Prior::Mixture mixture = even_mixture(2, dice);
  const Windows windows{random_window(dice, 20), random_window(dice, 4), random_window(dice, 12)};
  expect_terms(mixture, label_counts(mixture, windows, 640, 6), windows);
}

/// In a plane of 7 x 7 with links along one axis alone, two corner cliques have only each other.
TEST(CliqueLabels, FollowTheirLinks) {
  const PhotoGrid grid{7, 7, 6000};
  const std::array<std::array<int, 4>, 4> ends{
      {{0, 0, 3, 0}, {0, 0, 0, 3}, {0, 0, 3, 3}, {3, 0, 0, 3}}};
  Dice dice(3);
  for (int axis = 0; axis < 4; ++axis) {
    Prior::Mixture mixture = even_mixture(1, dice);
    const auto strength = [&](int own, int other) -> int& {
      return mixture.links[(axis * 40 + own) * 40 + other];
    };
    for (int i = 0; i < 1600; ++i) strength(i / 40, i % 40) = dice.below(15) - 7;
    const ExactWindow window = random_window(dice, 15);
    const auto labels = labels_of(grid, mixture, {window}, 5);

    // Each outcome is one trait of the first label and one of the second.
    const auto [x0, y0, x1, y1] = ends[axis];
    const auto terms_at = [&](int left, int top) {
      return exact_terms(
          mixture, {window_at(left, top, [&](int x, int y) { return window[y % 4 * 4 + x % 4]; })});
    };
    const auto first = terms_at(x0, y0);
    const auto second = terms_at(x1, y1);
    const auto trait = [](int term, int which) { return which == 0 ? term / 8 : 32 + term % 8; };
    for (int pair = 0; pair < 4; ++pair) {
      const auto outcome = [&](int a, int b) {
        return trait(a, pair / 2) * 40 + trait(b, pair % 2);
      };
      std::vector<double> counts(1600);
      for (int chain = 0; chain < grid.chains; ++chain) {
        ++counts[outcome(term_of(labels[grid.index(chain, y0, x0)]),
                         term_of(labels[grid.index(chain, y1, x1)]))];
      }
      std::vector<double> linked(1600);
      std::vector<double> independent(1600);
      for (int i = 0; i < 256 * 256; ++i) {
        const int a = i / 256;
        const int b = i % 256;
        int sum = 0;
        for (int k = 0; k < 4; ++k) sum += strength(trait(a, k / 2), trait(b, k % 2));
        independent[outcome(a, b)] += first[a] * second[b];
        linked[outcome(a, b)] += first[a] * second[b] * std::exp2(sum / 8.0);
      }
      EXPECT_GT(chi_square_p(counts, linked), kSignificance) << axis << ' ' << pair;
      EXPECT_LT(chi_square_p(counts, independent), kSignificance * kSignificance);
    }
  }
}

}  // namespace
}  // namespace heatbath::test
