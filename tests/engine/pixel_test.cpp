// The chain of pixels, labels, hidden data and noise against exact answers.

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <vector>

#include "host/model/opponents.hpp"
#include "tests/engine/fixtures.hpp"
#include "tests/engine/photo_fields.hpp"
#include "tests/engine/statistics.hpp"

namespace heatbath::test {
namespace {

/// A plane of 7 x 7 has one free pixel, at (3, 3). The parameters are its datum and the chance that
/// this is an impulse.
class OneFreePixel : public testing::TestWithParam<std::tuple<float, double>> {
 protected:
  static constexpr NoiseModel kModel{
      .white = 125, .impulse_at_end = 0.3F, .impulse_density = 0.02F};
  static constexpr int kPixelBins = 32;
  static constexpr int kSigmaBins = 8;

  static float frame(int x, int y, int /*channel*/ = 0) {
    return static_cast<float>(100 + (x + y > 6 ? 12 : 0) + (x * 7 + y * y * 3) % 11);
  }
  static float datum(int x, int y, int /*channel*/ = 0) {
    return x == 3 && y == 3 ? std::get<0>(GetParam()) : NAN;
  }
  static double impulse_rate() { return std::get<1>(GetParam()); }

  /// Log sigma runs from 1.5 to 3.1.
  static int bin(double pixel, double log_sigma) {
    return std::clamp(static_cast<int>(std::floor((pixel - 60) / 4)), 0, kPixelBins - 1) *
               kSigmaBins +
           std::min(static_cast<int>((log_sigma - 1.5) * 5), kSigmaBins - 1);
  }

  [[nodiscard]] double prior_density(double centre) const {
    const auto pixel = [&](int x, int y) { return x == 3 && y == 3 ? centre : frame(x, y); };
    double density = 1;
    for (int clique = 0; clique < 16; ++clique) {
      const auto terms = exact_terms(mixture, {window_at(clique % 4, clique / 4, pixel)});
      density *= std::reduce(terms.begin(), terms.end());
    }
    return density;
  }

  static double likelihood(double pixel, double sigma) {
    const double z = (pixel - datum(3, 3)) / sigma;
    return datum(3, 3) >= kModel.white
               ? std::lerp(normal_cdf(z), kModel.impulse_at_end, impulse_rate())
               : std::lerp(0.39894228 * std::exp(-z * z / 2) / sigma, kModel.impulse_density,
                           impulse_rate());
  }

  /// By the midpoint rule, over cells that nest in the bins.
  [[nodiscard]] std::vector<double> exact_joint(double shift) const {
    std::vector<double> weights(std::size_t{kPixelBins} * kSigmaBins);
    for (int i = 0; i < 300; ++i) {
      const double pixel = 50 + (i + 0.5) / 2;
      const double prior = prior_density(pixel + shift);
      for (int j = 0; j < 80; ++j) {
        const double log_sigma = 1.5 + (j + 0.5) / 50;
        weights[bin(pixel, log_sigma)] += prior * likelihood(pixel, std::exp(log_sigma));
      }
    }
    return weights;
  }

  Prior::Mixture mixture = unlinked(Prior::builtin().grey);
};

TEST_P(OneFreePixel, AndTheNoiseLevelMatchQuadrature) {
  const PhotoGrid grid{7, 7, 3000};
  const auto backend = fastest_backend();
  PhotoField field(*backend, grid,
                   {.passes = 2,
                    .noise = impulse_rate() > 0 ? kModel : NoiseModel{.white = kModel.white},
                    .infer_noise = true});
  field.set_prior(PriorTables(mixture));
  field.start(start_from(grid, [](int x, int y, int) { return frame(x, y); }, datum,
                         {.sigmas = {{10, std::exp(1.5), std::exp(3.1)}},
                          .impulse_rate = Guess::exactly(std::max(impulse_rate(), 1e-9))}));
  run_sweeps(field, 30);
  const auto pixels = field.pixels();
  const auto noise = field.noise();
  std::vector<double> counts(std::size_t{kPixelBins} * kSigmaBins);
  for (int chain = 0; chain < grid.chains; ++chain) {
    ++counts[bin(pixels[grid.index(chain, 3, 3)],
                 noise[NoiseModel::kFirstBand * grid.chains + chain].value)];
  }
  EXPECT_GT(chi_square_p(counts, exact_joint(0)), kSignificance);
  EXPECT_LT(chi_square_p(counts, exact_joint(3)), kSignificance * kSignificance);
}

INSTANTIATE_TEST_SUITE_P(SeenOrCensoredAndPerhapsAnImpulse, OneFreePixel,
                         testing::Combine(testing::Values(120, 125), testing::Values(0, 0.4)));

/// With all its weight on one term the prior is Gaussian, and so is the posterior of any field.
/// Then the gradient g of the log density has E[g_i] = 0 and E[g_i x_j] = -1 if i = j, else 0.
/// The parameter is the number of channels; grey has correlated noise, and colour white.
class GaussianField : public testing::TestWithParam<int> {
 protected:
  static constexpr int kScale = 5;
  static constexpr std::array kSigmas = {8.0, 14.0};

  GaussianField() {
    for (Prior::Component& component : mixture_.components) {
      for (std::size_t kind = 0; kind < component.matrices.size(); ++kind) {
        std::ranges::fill(component.matrices[kind], 0);
        for (std::size_t i = 0; i < 15; ++i) {
          component.matrices[kind][16 * i] = 0.02 * static_cast<double>(kind + 1 + i);
        }
      }
      for (int i = 0; i < std::ssize(component.log_weights); ++i) {
        const int hits = (i % 8 == kScale ? 1 : 0) + (i / 8 == kScale ? 1 : 0);
        component.log_weights[i] = 25.0 * (grid.channels == 1 ? 2 * hits - 1 : hits - 1);
      }
    }
    // The matrices are diagonal, so they are the same in every mirror.
    for (int i = 0; i < 256 * grid.channels; ++i) {
      ExactWindow u{};
      ExactWindow v{};
      u[i / 16 % 16] = v[i % 16] = 1;
      precisions_[i / 256][i / 16 % 16][i % 16] =
          exact_lambda(kScale) * exact_form(mixture_, 0, std::min(i / 256, 1), u, v);
    }
  }

  static std::uint32_t band(int x, int y, int channel) { return (x / 3 + y + channel) % 2; }

  [[nodiscard]] float datum(int x, int y, int channel) const {
    const bool in_frame = std::min(x, y) < 3 || x >= grid.width - 3 || y >= grid.height - 3;
    if (in_frame || (x + 4 * y + channel) % 17 == 0) return NAN;
    return static_cast<float>((x * x + 5 * y + channel) % 13 - 6);
  }

  /// `pixel(x, y, channel)`
  template <class Pixel>
  [[nodiscard]] double gradient(int x, int y, int channel, const Pixel& pixel) const {
    double sum = 0;
    const std::array filter = {1.0, -correlation_, -correlation_, correlation_ * correlation_};
    for (int c = 0; c < grid.channels; ++c) {
      const auto residual = [&](int u, int v) {
        double rest = datum(u, v, c);
        for (int k = 0; k < grid.channels; ++k) rest -= model_.mix[c][k] * pixel(u, v, k);
        return std::isnan(rest) ? 0 : rest;
      };
      for (int i = 0; i < (model_.is_correlated ? 4 : 1); ++i) {
        const int u = x + i % 2;
        const int v = y + i / 2;
        if (std::isnan(datum(x, y, c) + datum(u, v, c))) continue;
        double whitened = 0;
        for (int j = 0; j < 4; ++j) whitened += filter[j] * residual(u - j % 2, v - j / 2);
        sum += model_.mix[c][channel] * filter[i] * whitened / std::pow(kSigmas[band(u, v, c)], 2);
      }
    }
    for (int p = 0; p < 16; ++p) {
      const ExactWindow window =
          window_at(x - p % 4, y - p / 4, [&](int u, int v) { return pixel(u, v, channel); });
      sum -= std::inner_product(window.begin(), window.end(), precisions_[channel][p].begin(), 0.0);
    }
    return sum;
  }

  [[nodiscard]] std::vector<float> draws() const {
    const auto backend = fastest_backend();
    PhotoField field(*backend, grid, {.noise = model_});
    field.set_prior(PriorTables(mixture_));
    PhotoStart start = start_from(
        grid, [](int, int, int) { return 0.0F; },
        [&](int x, int y, int channel) { return datum(x, y, channel); },
        {{Guess::exactly(kSigmas[0]), Guess::exactly(kSigmas[1])}, Guess::exactly(correlation_)});
    start.tags = laid_out(grid, band);
    field.start(start);
    run_sweeps(field, 14);
    return field.pixels();
  }

  PhotoGrid grid{75, 41, 180 / GetParam(), GetParam()};  // Four tiles.

 private:
  double correlation_ = grid.channels == 1 ? 0.5 : 0;
  NoiseModel model_{.bands = 2,
                    .is_correlated = grid.channels == 1,
                    .mix = grid.channels == 1 ? kUnmixed : kFromOpponents};
  Prior::Mixture mixture_ =
      unlinked(grid.channels == 1 ? Prior::builtin().grey : Prior::builtin().colour);
  std::array<std::array<ExactWindow, 16>, 3> precisions_{};
};

TEST_P(GaussianField, HasTheExactMeanAndCovarianceAcrossTiles) {
  const std::vector<float> pixels = draws();
  // Across, down, and on to another channel.
  std::vector<std::array<int, 3>> offsets = {{0, 0, 0},  {1, 0, 0}, {0, 1, 0}, {1, -1, 0},
                                             {-1, 2, 0}, {3, 3, 0}, {-3, 0, 0}};
  if (grid.channels > 1) offsets.push_back({0, 0, 1});
  std::vector<double> products(offsets.size());
  std::vector<double> means;  // Of each pixel's gradient over the chains, in standard errors.
  const int width = grid.width - 6;
  const int sites = width * (grid.height - 6);
  for (int site = 0; site < sites * grid.channels; ++site) {
    const int x = 3 + site % width;
    const int y = 3 + site % sites / width;
    const int channel = site / sites;
    double sum = 0;
    double squares = 0;
    for (int chain = 0; chain < grid.chains; ++chain) {
      const auto pixel = [&](int u, int v, int k) {
        return pixels[grid.index(grid.plane(chain, k % grid.channels), v, u)];
      };
      const double g = gradient(x, y, channel, pixel);
      sum += g;
      squares += g * g;
      for (std::size_t i = 0; i < offsets.size(); ++i) {
        products[i] += g * pixel(x + offsets[i][0], y + offsets[i][1], channel + offsets[i][2]);
      }
    }
    means.push_back(sum / std::sqrt(squares));
  }
  EXPECT_GT(distribution_p(means, normal_cdf), kSignificance);
  // Each mean of n products has a standard error below 2 / sqrt(n).
  const double count = static_cast<double>(means.size()) * grid.chains;
  for (std::size_t i = 0; i < offsets.size(); ++i) {
    EXPECT_NEAR(products[i] / count, i == 0 ? -1 : 0, 8 / std::sqrt(count)) << i;
  }
}

INSTANTIATE_TEST_SUITE_P(GreyAndColour, GaussianField, testing::Values(1, 3));

/// With no passes the pixels stay at 0, and the data are the noise itself.
TEST(PhotoNoise, ChainsFindItsLevelsAndCorrelations) {
  constexpr std::array kTruth = {0.6F, -0.2F, 3.0F, 9.0F};  // Across, down and two levels.
  const PhotoGrid grid{206, 206, 1};
  PhotoStart start(grid);
  start.noise[0] = {{{20, 1, 50}, {20, 1, 50}}, {0, -0.9, 0.9}};
  Dice dice(1);
  const auto at = [&](int x, int y) {
    return std::min(x, y) < 3 ? 0 : start.data[grid.index(0, y, x)];
  };
  for (int i = 0; i < 200 * 200; ++i) {
    const int x = 3 + i % 200;
    const int y = 3 + i / 200;
    const int band = dice.below(2);
    start.tags[grid.index(0, y, x)] = band;
    start.data[grid.index(0, y, x)] = kTruth[0] * at(x - 1, y) + kTruth[1] * at(x, y - 1) -
                                      kTruth[0] * kTruth[1] * at(x - 1, y - 1) +
                                      kTruth[2 + band] * dice.normal();
  }
  const auto backend = fastest_backend();
  PhotoField field(
      *backend, grid,
      {.passes = 0, .noise = {.bands = 2, .is_correlated = true}, .infer_noise = true});
  field.set_prior(PriorTables(Prior::builtin().grey));
  field.start(start);
  run_sweeps(field, 12);
  const auto found = field.noise();
  // A draw's error is below sqrt(2 / 40,000), and these are four of them.
  EXPECT_NEAR(found[NoiseModel::kAcross].value, kTruth[0], 0.028);
  EXPECT_NEAR(found[NoiseModel::kDown].value, kTruth[1], 0.028);
  EXPECT_NEAR(found[NoiseModel::kFirstBand].value, std::log(kTruth[2]), 0.028);
  EXPECT_NEAR(found[NoiseModel::kFirstBand + 1].value, std::log(kTruth[3]), 0.028);
}

}  // namespace
}  // namespace heatbath::test
