#include <gtest/gtest.h>

#include <vector>

#include "host/model/photo_field.hpp"
#include "tests/engine/exact_prior.hpp"
#include "tests/engine/fixtures.hpp"
#include "tests/engine/statistics.hpp"

namespace heatbath::test {
namespace {

/// The labels of the many cliques that see `window` in a plane tiled with it.
std::vector<double> label_counts(const ExactWindow& window) {
  const PhotoGrid grid{400, 400, 1};
  std::vector<float> pixels(grid.size());
  for (int y = 0; y < grid.height; ++y) {
    for (int x = 0; x < grid.width; ++x) {
      pixels[grid.index(0, y, x)] = static_cast<float>(window[y % 4 * 4 + x % 4]);
    }
  }
  const auto backend = fastest_backend();
  PhotoField field(*backend, grid, {});
  field.set_prior(PriorTables(Prior::builtin()));
  field.start(pixels, pixels, std::vector{PhotoField::Noise{1, 1}});

  std::vector<double> counts(256);
  for (std::uint32_t sweep = 0; sweep < 8; ++sweep) {
    field.draw_labels({1, sweep});
    const auto labels = field.labels();
    for (int y = 0; y < grid.height; y += 4) {
      for (int x = 0; x < grid.width; x += 4) {
        const std::uint32_t label = labels[grid.index(0, y, x)];
        ++counts.at(label % 32 * 8 + (label - clique::kFirstScale) / clique::kScaleStep);
      }
    }
  }
  return counts;
}

TEST(CliqueLabels, FollowThePotentialsTerms) {
  Dice dice(1);
  for (const float contrast : {0.0F, 4.0F, 20.0F, 100.0F}) {
    ExactWindow window;
    for (double& pixel : window) pixel = 128 + contrast * dice.normal();
    const std::vector<double> counts = label_counts(window);
    EXPECT_GT(chi_square_p(counts, exact_terms(Prior::builtin(), window)), kSignificance)
        << contrast;

    if (contrast == 0) continue;
    for (double& pixel : window) pixel *= 1.1;
    EXPECT_LT(chi_square_p(counts, exact_terms(Prior::builtin(), window)),
              kSignificance * kSignificance)
        << contrast;
  }
}

}  // namespace
}  // namespace heatbath::test
