#include "program.hpp"

namespace heatbath::test {
namespace {

using testing::HasSubstr;
using IsingCommand = Scratch;

TEST_F(IsingCommand, ReportsEstimates) {
  const Outcome outcome =
      run("ising --shape 5x4 --beta 0.4 --field 0.25 --sweeps 5000 --seed 1 --json");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  auto json = outcome.json();
  EXPECT_NEAR(json["energy"]["mean"], -1.720143972, 4 * json["energy"]["error"].get<double>());
  for (const char* name : {"abs_magnetization", "specific_heat", "susceptibility", "binder"}) {
    EXPECT_GT(json[name]["ess"], 100) << name;
    EXPECT_LT(json[name]["rhat"], 1.01) << name;
  }
  EXPECT_GT(json["updates_per_ns"], 0);
}

TEST_F(IsingCommand, ScansAndWritesTheState) {
  const Outcome outcome =
      run("ising --shape 7 --beta '9, 0' --field -1 --sweeps 500 --state s.npy --seed 1 --json");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.json()["scan"][0]["energy"]["mean"], -2);
  EXPECT_EQ(outcome.json()["scan"][1]["beta"], 0);
  EXPECT_THAT(read_file("s.npy"), HasSubstr("'|i1', 'fortran_order': False, 'shape': (7,)"));
  EXPECT_EQ(read_file("s.npy").substr(128), std::string(7, -1));
}

TEST_F(IsingCommand, SaysWhenTheChainsDoNotSupportTheAnswer) {
  const Outcome outcome = run("ising --shape 8x8 --beta 0.3 --sweeps 2 --json");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_TRUE(outcome.json()["energy"]["error"].is_null());
  EXPECT_THAT(outcome.err, HasSubstr("--sweeps"));
}

TEST_F(IsingCommand, RefusesBeforeTheWork) {
  expect_failure(2, "ising --beta 1", "--shape");
  expect_failure(2, "ising --shape 8x --beta 1", "--shape must be");
  expect_failure(2, "ising --shape 8x-8 --beta 1", "8x-8");
  expect_failure(2, "ising --shape 8 --beta 1,nan", "--beta must be");
  expect_failure(2, "ising --shape 8 --beta 1 --state nowhere/s.npy", "folder does not exist");
  expect_failure(2, "ising --shape 8 --beta 1 --state s.txt", ".npy");
}

}  // namespace
}  // namespace heatbath::test
