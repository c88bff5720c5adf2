// The chain of pixels, labels, censored data and noise level against exact answers.

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <numeric>
#include <vector>

#include "host/model/photo_field.hpp"
#include "tests/engine/exact_prior.hpp"
#include "tests/engine/fixtures.hpp"
#include "tests/engine/statistics.hpp"

namespace heatbath::test {
namespace {

template <class Value>
std::vector<float> laid_out(const PhotoGrid& grid, const Value& value) {
  std::vector<float> values(grid.size());
  for (int plane = 0; plane < grid.planes; ++plane) {
    for (int y = 0; y < grid.height; ++y) {
      for (int x = 0; x < grid.width; ++x) values[grid.index(plane, y, x)] = value(x, y);
    }
  }
  return values;
}

/// The window whose top left pixel is (left, top).
template <class Pixel>
ExactWindow window_at(int left, int top, const Pixel& pixel) {
  ExactWindow window;
  for (int p = 0; p < 16; ++p) window[p] = pixel(left + p % 4, top + p / 4);
  return window;
}

/// A plane of 7 x 7 has one free pixel, at (3, 3). Four pixels of its frame have data too.
class OneFreePixel : public testing::TestWithParam<float> {
 protected:
  static constexpr float kWhite = 150;
  static constexpr double kFrameSquares = 4 * 10 * 10;
  static constexpr int kPixelBins = 32;
  static constexpr int kSigmaBins = 12;

  static float frame(int x, int y) {
    return static_cast<float>(100 + (x + y > 6 ? 40 : 0) + (x * 7 + y * y * 3) % 11);
  }
  static float datum(int x, int y) {
    if (x == 3 && y == 3) return GetParam();
    return y == 0 && x < 4 ? frame(x, y) + 10 : std::numeric_limits<float>::quiet_NaN();
  }
  static int bin(double pixel, double log_sigma) {
    return std::clamp(static_cast<int>(std::floor((pixel - 60) / 4)), 0, kPixelBins - 1) *
               kSigmaBins +
           std::clamp(static_cast<int>(std::floor((log_sigma - 1.5) * 5)), 0, kSigmaBins - 1);
  }

  static double prior_density(double centre) {
    double density = 1;
    for (int clique = 0; clique < 16; ++clique) {
      const auto terms =
          exact_terms(Prior::builtin(), window_at(clique % 4, clique / 4, [&](int x, int y) {
                        return x == 3 && y == 3 ? centre : frame(x, y);
                      }));
      density *= std::reduce(terms.begin(), terms.end());
    }
    return density;
  }

  /// By the midpoint rule, over cells that nest in the bins.
  static std::vector<double> exact_joint(double shift) {
    std::vector<double> weights(std::size_t{kPixelBins} * kSigmaBins);
    for (int i = 0; i < 1000; ++i) {
      const double pixel = (i + 0.5) / 4;
      const double prior = prior_density(pixel + shift);
      for (int j = 0; j < 310; ++j) {
        const double log_sigma = (j + 0.5) / 50;
        const double sigma = std::exp(log_sigma);
        const double own = GetParam() >= kWhite
                               ? normal_cdf((pixel - kWhite) / sigma)
                               : std::exp(-std::pow((GetParam() - pixel) / sigma, 2) / 2) / sigma;
        weights[bin(pixel, log_sigma)] +=
            prior * own * std::exp(-kFrameSquares / (2 * sigma * sigma) - 4 * log_sigma);
      }
    }
    return weights;
  }
};

TEST_P(OneFreePixel, AndTheNoiseLevelMatchQuadrature) {
  const PhotoGrid grid{7, 7, 5000};
  const auto backend = fastest_backend();
  PhotoField field(*backend, grid, {.passes = 2, .white = kWhite, .infer_noise = true});
  field.set_prior(PriorTables(Prior::builtin()));
  field.start(laid_out(grid, frame), laid_out(grid, datum),
              std::vector(grid.planes, PhotoField::Noise{10, 5}));
  for (std::uint32_t sweep = 0; sweep < 30; ++sweep) {
    field.draw_labels({1, sweep});
    field.draw_pixels({1, sweep});
  }
  const auto pixels = field.pixels();
  const auto noise = field.noise();
  std::vector<double> counts(std::size_t{kPixelBins} * kSigmaBins);
  for (int plane = 0; plane < grid.planes; ++plane) {
    ++counts[bin(pixels[grid.index(plane, 3, 3)], noise[plane].value)];
  }
  EXPECT_GT(chi_square_p(counts, exact_joint(0)), kSignificance);
  EXPECT_LT(chi_square_p(counts, exact_joint(2)), kSignificance * kSignificance);
}

INSTANTIATE_TEST_SUITE_P(SeenAndCensored, OneFreePixel, testing::Values(135, 150));

/// With all its weight on one term the prior is Gaussian, and so is the posterior of any field.
/// Then the gradient g of the log density has E[g_i] = 0 and E[g_i x_j] = -1 if i = j, else 0.
class GaussianField : public testing::Test {
 protected:
  static constexpr int kScale = 5;
  static constexpr double kSigma = 12;
  static constexpr PhotoGrid kGrid{75, 41, 200};  // Four tiles.

  GaussianField() {
    Prior::Component component{std::vector<double>(225), std::vector<double>(8, -25)};
    for (std::size_t i = 0; i < 15; ++i)
      component.matrix[i * 16] = 0.02 * static_cast<double>(i + 1);
    component.log_weights[kScale] = 25;
    prior_.components.assign(8, component);
    // The matrix is diagonal, so it is the same in every mirror.
    for (int i = 0; i < 256; ++i) {
      ExactWindow u{};
      ExactWindow v{};
      u[i / 16] = v[i % 16] = 1;
      precision_[i / 16][i % 16] = exact_lambda(kScale) * exact_form(prior_, 0, u, v);
    }
  }

  static float datum(int x, int y) { return static_cast<float>((x * x + 5 * y) % 13 - 6); }

  template <class Pixel>
  [[nodiscard]] double gradient(int x, int y, const Pixel& pixel) const {
    double sum = (datum(x, y) - pixel(x, y)) / (kSigma * kSigma);
    for (int p = 0; p < 16; ++p) {
      const ExactWindow window = window_at(x - p % 4, y - p / 4, pixel);
      sum -= std::inner_product(window.begin(), window.end(), precision_[p].begin(), 0.0);
    }
    return sum;
  }

  [[nodiscard]] std::vector<float> draws() const {
    const auto backend = fastest_backend();
    PhotoField field(*backend, kGrid, {});
    field.set_prior(PriorTables(prior_));
    const auto data = laid_out(kGrid, datum);
    field.start(data, data, std::vector(kGrid.planes, PhotoField::Noise{kSigma, 1}));
    for (std::uint32_t sweep = 0; sweep < 12; ++sweep) {
      field.draw_labels({1, sweep});
      field.draw_pixels({1, sweep});
    }
    return field.pixels();
  }

 private:
  Prior prior_;
  std::array<ExactWindow, 16> precision_{};
};

TEST_F(GaussianField, HasTheExactMeanAndCovarianceAcrossTiles) {
  const std::vector<float> pixels = draws();
  std::vector<std::array<int, 2>> offsets = {{0, 0}, {1, 0}, {0, 1}, {-1, 2}, {3, 3}, {-3, 0}};
  std::vector<double> products(offsets.size());
  std::vector<double> means;  // Of each pixel's gradient over the planes, in standard errors.
  for (int y = 3; y < kGrid.height - 3; ++y) {
    for (int x = 3; x < kGrid.width - 3; ++x) {
      double sum = 0;
      double squares = 0;
      for (int plane = 0; plane < kGrid.planes; ++plane) {
        const auto pixel = [&](int u, int v) { return pixels[kGrid.index(plane, v, u)]; };
        const double g = gradient(x, y, pixel);
        sum += g;
        squares += g * g;
        for (std::size_t i = 0; i < offsets.size(); ++i) {
          products[i] += g * pixel(x + offsets[i][0], y + offsets[i][1]);
        }
      }
      means.push_back(sum / std::sqrt(squares));
    }
  }
  EXPECT_GT(distribution_p(means, normal_cdf), kSignificance);
  // Each mean of n products has a standard error below 2 / sqrt(n).
  const double count = static_cast<double>(means.size()) * kGrid.planes;
  for (std::size_t i = 0; i < offsets.size(); ++i) {
    EXPECT_NEAR(products[i] / count, i == 0 ? -1 : 0, 8 / std::sqrt(count)) << i;
  }
}

}  // namespace
}  // namespace heatbath::test
