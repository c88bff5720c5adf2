#include <cmath>

#include "program.hpp"

namespace heatbath::test {
namespace {

using InspectCommand = Scratch;

const std::string kSix = "inspect '" HEATBATH_DATA "/models/six.uai' ";

TEST_F(InspectCommand, GivesTheStructureOfTheWorkedExample) {
  const Outcome outcome = run(kSix + "--json");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.json()["variables"], 6);
  EXPECT_EQ(outcome.json()["colours"], 3);
  EXPECT_EQ(outcome.json()["maximal_cliques"].dump(), "[[0,1],[0,5],[1,2],[1,3,4],[4,5]]");
  EXPECT_FALSE(outcome.json().contains("independent"));
  EXPECT_THAT(run(kSix).out, HasSubstr("5: {0,1} {0,5} {1,2} {1,3,4} {4,5}\n"));
}

TEST_F(InspectCommand, TellsWhetherSetsAreIndependent) {
  EXPECT_EQ(run(kSix + "--json --independent 0,2 3 --given 1,4").json()["independent"], true);
  EXPECT_EQ(run(kSix + "--json --independent 0 3 --given 1").json()["independent"], false);
  put("apart.txt", "3 1\n1 2 1\n");
  EXPECT_THAT(run("inspect --independent 0 2 apart.txt").out, HasSubstr("independent  yes"));
}

TEST_F(InspectCommand, DrawsASmallGraphWithTheSetsMarked) {
  const auto json = run(kSix + "--independent 0 3 --given 1,4 --report six.html --json").json();
  EXPECT_EQ(json["device"], "cpu");
  EXPECT_TRUE(json.at("seed").is_null());
  EXPECT_THAT(read_file("six.html"), testing::AllOf(HasSubstr("<svg class=\"graph\""),
                                                    HasSubstr("second set"), HasSubstr("1, 3, 4")));
  put("large.txt", "201 1\n1 2 1\n");
  ASSERT_EQ(run("inspect large.txt --report large.html").status, 0);
  EXPECT_THAT(read_file("large.html"), HasSubstr("The graph is not drawn"));
  expect_failure(2, kSix + "--report six.png", "--report must end in .html");
}

using InferCommand = Scratch;

TEST_F(InferCommand, GivesTheExactAnswersOfTheWorkedExample) {
  const std::string six = "infer '" HEATBATH_DATA "/models/six.uai' --json ";
  EXPECT_NEAR(run(six + "--task pr").json()["log10_z"], std::log10(17.94304), 1e-7);
  auto json =
      run(six + "--evidence '" HEATBATH_DATA "/models/six.uai.evid' --output six.MAR").json();
  EXPECT_NEAR(json["log10_z"], std::log10(8.97152), 1e-7);
  EXPECT_NEAR(json["marginals"][3][1], 0.919461, 1e-6);
  EXPECT_THAT(read_file("six.MAR"), testing::StartsWith("MAR\n6 2 0 1 2 0.01662"));
}

TEST_F(InferCommand, FindsALargestCutAndAsksForAMissingVartype) {
  put("triangle.txt", "3 3\n1 2 1\n2 3 2\n1 3 4\n");
  EXPECT_EQ(run("infer triangle.txt --task map --json").json()["cut"], 6);
  put("plain.coo", "0 1 0.5\n1 1 -0.25\n");
  expect_failure(2, "infer plain.coo", "vartype=SPIN");
  EXPECT_EQ(run("infer plain.coo --vartype binary --task map --json").json()["assignment"].dump(),
            "[0,1]");
  expect_failure(2, "infer triangle.txt --vartype binary", "--vartype is for a COO file");
}

TEST_F(InferCommand, SamplesWithErrorsFilesAndAPage) {
  const std::string six =
      "infer '" HEATBATH_DATA "/models/six.uai' --method gibbs --seed 1 --json ";
  const Outcome outcome =
      run(six + "--evidence '" HEATBATH_DATA
                "/models/six.uai.evid' --blocks off --samples x.csv --draws 3 --report x.html");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto json = outcome.json();
  EXPECT_EQ(json["method"], "gibbs");
  EXPECT_GT(json["updates_per_ns"], 0);
  EXPECT_LE(json["error"], 0.002);
  EXPECT_NEAR(json["marginals"][3][1], 0.919461, 4 * json["errors"][3][1].get<double>());
  EXPECT_THAT(read_file("x.csv"), testing::MatchesRegex("x0,x1,x2,x3,x4,x5\n(1(,[01]){5}\n){3}"));
  EXPECT_THAT(read_file("x.html"), HasSubstr("The tempering ladder"));
  EXPECT_NEAR(run(six + "--task pr").json()["log10_z"], std::log10(17.94304), 0.03);
  expect_failure(2, six + "--task pr --samples x.npy", "along with the marginals");
  expect_failure(2, six + "--draws 5", "--draws needs --samples");
}

TEST_F(InferCommand, WritesTheResultOfStuckChainsWithStatus3) {
  put("pair.coo", "# vartype=SPIN\n0 1 -20\n0 0 0.5\n");
  const std::string pair = "infer pair.coo --method gibbs --seed 1 --sweeps 500 --output x.MAR";
  const Outcome stuck = run(pair + " --no-tempering");
  EXPECT_EQ(stuck.status, 3);
  EXPECT_THAT(stuck.err, HasSubstr("the chains disagree"));
  EXPECT_THAT(read_file("x.MAR"), testing::StartsWith("MAR\n2 2 "));
  EXPECT_EQ(run(pair).status, 0);
}

TEST_F(InspectCommand, RefusesWrongFilesAndSets) {
  put("cut.uai", "MARKOV\n1\n2\n1\n1 0\n2\n0.125");
  expect_failure(2, "inspect cut.uai", "'cut.uai', line 7: the file ends");
  expect_failure(2, kSix + "--independent 0", "--independent");
  expect_failure(2, kSix + "--independent 0 1 --independent 2 3", "--independent");
  expect_failure(2, kSix + "--independent 0 x", "--independent must be indices");
  expect_failure(2, kSix + "--independent 0 6", "there is no variable 6");
  expect_failure(2, kSix + "--independent 0 3 --given 3", "variable 3 is in two of the sets");
  expect_failure(2, kSix + "--given 1", "--given needs --independent");
}

}  // namespace
}  // namespace heatbath::test
