#include <gtest/gtest.h>

#include <fstream>
#include <iterator>
#include <string>
#include <vector>

#include "tests/engine/photo_scenes.hpp"

namespace heatbath::test {
namespace {

TEST(PriorFile, KeepsEveryDigit) {
  Prior prior = Prior::builtin();
  prior.colour.components[3].log_weights[2] = 1.0 / 3;
  const Prior read = Prior::parse(prior.serialize());
  EXPECT_EQ(read.grey, prior.grey);
  EXPECT_EQ(read.colour, prior.colour);
}

/// Sums of n x the nth value of each kind, in a file's order. Any value lost or moved changes one.
std::vector<double> checksums(const Prior::Mixture& mixture) {
  std::vector<double> weights;
  std::vector<double> entries;
  for (const Prior::Component& component : mixture.components) {
    std::ranges::copy(component.log_weights, std::back_inserter(weights));
    for (const auto& matrix : component.matrices) {
      std::ranges::copy(matrix, std::back_inserter(entries));
    }
  }
  const auto sum = [](const auto& values) {
    double total = 0;
    for (std::size_t i = 0; i < values.size(); ++i) total += static_cast<double>(i + 1) * values[i];
    return total;
  };
  return {sum(weights), sum(entries), sum(mixture.links)};
}

// It is from `heatbath train data/clean/camera.png --steps 200 --seed 1`, and is never written
// again. A later format adds a sample of its own.
TEST(PriorFile, OfVersion1OpensWhole) {
  std::ifstream file(HEATBATH_PRIORS "/version-1.json");
  const Prior prior = Prior::parse(std::string(std::istreambuf_iterator(file), {}));
  EXPECT_EQ(prior.grey.components[1].log_weights[2], -0.3623925);
  EXPECT_EQ(prior.grey.components[7].matrices[0][17], -0.4703831);
  EXPECT_EQ(prior.grey.links[4632], 2);
  EXPECT_EQ(prior.colour.components[1].log_weights[2], 0.1247658);
  EXPECT_EQ(prior.colour.components[7].matrices[1][17], -1.1817763);
  EXPECT_EQ(prior.colour.links[6312], 2);
  const auto are = [](const std::vector<double>& sums) {
    return testing::Pointwise(testing::DoubleNear(1e-6), sums);
  };
  EXPECT_THAT(checksums(prior.grey), are({507.3503009, 38608.0691537, 827995}));
  EXPECT_THAT(checksums(prior.colour), are({50412.2552433, 547296.2960391, 1523208}));
}

TEST(PriorFile, OpensAfterAWindowsEditor) {
  const std::string text = Prior::builtin().serialize();
  std::string saved = "\xEF\xBB\xBF";
  for (const char c : text) saved += c == '\n' ? std::string("\r\n") : std::string(1, c);
  EXPECT_EQ(Prior::parse(saved).serialize(), text);
}

TEST(PriorFile, IsRefusedIfCutOffOrForeign) {
  const std::string text = Prior::builtin().serialize();
  for (std::size_t size = 0; size + 1 < text.size(); size += 4999) {
    EXPECT_THAT([&] { Prior::parse(text.substr(0, size)); }, refuses("not a prior file"));
  }
  for (const char* other : {"[]", "{}", R"({"format": "other"})", R"({"format": 1})"}) {
    EXPECT_THAT([&] { Prior::parse(other); }, refuses("not a prior file"));
  }
  EXPECT_THAT([] { Prior::parse(R"({"format": "heatbath prior", "version": 2})"); },
              refuses("version 2"));
}

TEST(Prior, MustBeProper) {
  const auto changed = [](const auto& change) {
    return [change] {
      DenoiseOptions options = seeded();
      options.prior = Prior::builtin();
      change(*options.prior);
      denoise(scene(4, 4), options);
    };
  };
  const auto matrix = [](Prior & prior) -> auto& { return prior.grey.components[2].matrices[0]; };
  EXPECT_THAT(changed([](Prior& prior) { prior.grey.components.pop_back(); }),
              refuses("8 grey components"));
  EXPECT_THAT(changed([](Prior& prior) { prior.colour.components[1].matrices.pop_back(); }),
              refuses("two matrices"));
  EXPECT_THAT(changed([&](Prior& prior) { matrix(prior).pop_back(); }), refuses("15 x 15"));
  EXPECT_THAT(changed([&](Prior& prior) { matrix(prior)[1] += 0.5; }), refuses("symmetric"));
  EXPECT_THAT(changed([&](Prior& prior) { matrix(prior)[16] = -1; }), refuses("positive definite"));
  EXPECT_THAT(changed([](Prior& prior) { prior.colour.components[7].log_weights[0] = NAN; }),
              refuses("64 log weights"));
  EXPECT_THAT(changed([](Prior& prior) { prior.grey.links[9] = 16; }), refuses("grey links"));
}

Prior trained(int steps, int threads = 1) {
  TrainOptions options{.steps = steps, .run = seeded().run};
  options.run.threads = threads;
  return train(std::vector{scene(140, 140)}, options).prior;
}

TEST(Train, LearnsToDenoiseItsKindOfPicture) {
  const Picture clean = scene(120, 90);
  const auto psnr_after = [&](int steps) {
    DenoiseOptions options = quick();
    options.prior = trained(steps);
    return psnr(denoise(with_noise(clean, 25), options).mean, clean);
  };
  const double learned = psnr_after(250);
  EXPECT_GT(learned, 30);
  EXPECT_GT(learned, psnr_after(1) + 3);
}

TEST(Train, GivesOnePriorForASeed) { EXPECT_EQ(trained(3).serialize(), trained(3, 3).serialize()); }

TEST(Train, RefusesTooLittle) {
  EXPECT_THAT([] { train({}); }, refuses("at least one picture"));
  EXPECT_THAT([] { train(std::vector{scene(80, 80), scene(80, 66)}); }, refuses("2 is 80 x 66"));
  EXPECT_THAT([] { trained(0); }, refuses("steps"));
}

}  // namespace
}  // namespace heatbath::test
