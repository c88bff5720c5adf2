#include <array>
#include <cmath>

#include "heatbath/graph.hpp"
#include "heatbath/npy.hpp"
#include "program.hpp"

namespace heatbath::test {
namespace {

/// Two spins, which agree in 3 samples of 4.
class FitCommand : public Scratch {
 protected:
  void SetUp() override {
    Scratch::SetUp();
    put("pair.coo", "0 1 1\n");
    std::string text = "x0,x1\n";
    std::vector<std::int32_t> spins;
    for (int i = 0; i < 800; ++i) {
      const int first = i % 2 * 2 - 1;
      spins.insert(spins.end(), {first, i < 600 ? first : -first});
      text += std::to_string(first) + "," + std::to_string(spins.back()) + "\n";
    }
    put("spins.csv", text);
    put("spins.npy", encode_npy(spins, std::array<std::int64_t, 2>{800, 2}));
  }
};

TEST_F(FitCommand, WritesAModelThatInferReads) {
  const Outcome outcome =
      run("fit spins.csv --structure pair.coo --output a.coo --report a.html --json");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.json()["samples"], 800);
  EXPECT_EQ(outcome.json()["method"], "exact");
  EXPECT_NEAR(FactorGraph::parse(read_file("a.coo")).quadratic()->edges[0].weight, -std::log(3) / 2,
              1e-3);
  EXPECT_THAT(read_file("a.html"), HasSubstr("<td>α 0, 1</td><td>-0.549"));

  ASSERT_EQ(run("fit spins.npy --structure pair.coo --output b.uai").status, 0);
  EXPECT_THAT(read_file("b.uai"), testing::StartsWith("MARKOV"));
  EXPECT_NEAR(run("infer b.uai --json").json()["log10_z"],
              run("infer a.coo --json").json()["log10_z"], 1e-9);
}

TEST_F(FitCommand, RecoversTheWorkedExampleFromTheSamplesOfInfer) {
  const std::string six = "'" HEATBATH_DATA "/models/six.uai'";
  ASSERT_EQ(run("infer " + six + " --samples six.csv --draws 20000 --seed 1").status, 0);
  const Outcome outcome =
      run("fit six.csv --structure " + six + " --output six.uai --method chains --seed 1 --json");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_LT(outcome.json()["mismatch"], 4);
  const auto given = run("infer six.uai --evidence '" HEATBATH_DATA "/models/six.uai.evid' --json");
  EXPECT_NEAR(given.json()["marginals"][3][1], 0.919461, 0.01);
}

TEST_F(FitCommand, WritesAFitThatHasNotConvergedWithStatus3) {
  const Outcome outcome =
      run("fit spins.csv --structure pair.coo --output a.coo --time-limit 1e-9 --json");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_EQ(outcome.json()["converged"], false);
  EXPECT_THAT(outcome.err, HasSubstr("raise --time-limit"));
  EXPECT_TRUE(fs::exists("a.coo"));
}

TEST_F(FitCommand, RefusesWrongFiles) {
  put("wide.csv", "0,1\n1,2\n");
  put("pair.uai", "MARKOV 2 2 2 1 2 0 1 4 1 1 1 1");
  expect_failure(2, "fit wide.csv --structure pair.uai --output a.uai",
                 "'wide.csv', line 2: variable 1");
  expect_failure(2, "fit spins.csv --structure pair.uai --output a.coo", "cannot hold tables");
  expect_failure(2, "fit spins.csv --structure pair.uai --output pair.uai", "the same file");
  expect_failure(2, "fit spins.csv --output a.uai", "--structure");
}

}  // namespace
}  // namespace heatbath::test
