#include <algorithm>

#include "heatbath/npy.hpp"
#include "program.hpp"

namespace heatbath::test {
namespace {

using MhCommand = Scratch;

TEST_F(MhCommand, ReportsEstimatesAndWritesDrawsAndAPage) {
  const std::string command =
      "mh --log-density '-(y - 5)^2/2 - x^2 + log(x < 99)' --chains 6 --steps 4000 --max-draws "
      "7000 --seed 1 ";
  const Outcome outcome = run(command + "--json --output d.npy --report r.html");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  auto y = outcome.json()["variables"][1];
  EXPECT_EQ(y["name"], "y");
  EXPECT_NEAR(y["mean"], 5, 4 * y["error"].get<double>());
  EXPECT_NEAR(y["quantiles"]["0.95"], 6.645, 0.15);
  EXPECT_EQ(outcome.json()["thinning"], 4);
  const NpyArray draws = read_npy("d.npy");
  EXPECT_THAT(draws.shape, ElementsAre(6, 1000, 2));
  EXPECT_THAT(read_file("r.html"), HasSubstr("log(x &#60; 99)"));
  EXPECT_THAT(read_file("r.html"), HasSubstr("Density of y"));

  ASSERT_EQ(run(command + "--output d.csv").status, 0);
  const std::string table = read_file("d.csv");
  EXPECT_THAT(table, testing::StartsWith("chain,draw,x,y\n0,0,"));
  EXPECT_EQ(std::ranges::count(table, '\n'), 6001);
  EXPECT_EQ(std::stod(table.substr(table.rfind(',') + 1)),
            std::get<std::vector<double>>(draws.values).back());
}

TEST_F(MhCommand, SaysWhatToDoWhenChainsDisagree) {
  const Outcome outcome = run("mh --target mixture:-50,1,50,1 --steps 500 --seed 1");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err, HasSubstr("separate modes"));
}

TEST_F(MhCommand, GivesNoMeanForCauchyAndFindsAMode) {
  auto json = run("mh --target cauchy --steps 2000 --seed 1 --json").json();
  EXPECT_TRUE(json["variables"][0]["mean"].is_null());
  EXPECT_NEAR(run("mh --target rayleigh:4 --mode --seed 1 --json").json()["mode"]["x"], 4, 1e-5);
}

TEST_F(MhCommand, RefusesBeforeTheWork) {
  expect_failure(2, "mh", "--target");
  expect_failure(2, "mh --target normal --log-density x", "one of");
  expect_failure(2, "mh --target normal --proposal uniform", "HALF_WIDTH");
  expect_failure(2, "mh --target rayleigh --start 0", "zero at the start x = 0");
  expect_failure(2, "mh --target normal --output d.txt", ".npy or .csv");
  expect_failure(2, "mh --log-density '-x^^2'", ">>>^2");
}

}  // namespace
}  // namespace heatbath::test
