#include <cmath>

#include "heatbath/npy.hpp"
#include "program.hpp"

namespace heatbath::test {
namespace {

using testing::HasSubstr;
using IsingCommand = Scratch;
using PottsCommand = Scratch;

void put_array(const fs::path& path, const std::vector<float>& values,
               const std::vector<std::int64_t>& shape) {
  put(path, encode_npy(values, shape));
}

std::vector<float> values_of(const fs::path& path) {
  return std::get<std::vector<float>>(read_npy(path).values);
}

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
  expect_failure(2, "ising --shape 8 --beta 1 --state s.png", "two axes");
  expect_failure(2, "ising --shape 8 --beta 1 --couplings glas", "--couplings must be");
  expect_failure(2, "ising --shape 8 --beta 1 --couplings glass --algorithm swendsen-wang",
                 "equal");
}

TEST_F(IsingCommand, ReadsCouplings) {
  put_array("j.npy", {-2, 0.5, 0}, {3});
  const Outcome outcome =
      run("ising --shape 3 --beta 1 --couplings j.npy --sweeps 4000 --seed 1 --json");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_NEAR(outcome.json()["energy"]["mean"], -(2 * std::tanh(2) + std::tanh(0.5) / 2) / 3, 0.01);
}

TEST_F(IsingCommand, WritesAPageAndAPicture) {
  const Outcome outcome =
      run("ising --shape 6x9 --beta 0.6,0.2,0.4 --field 9 --tempering --sweeps 500 --seed 1 "
          "--report r.html --state s.png");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(read_image("s.png").picture.values, std::vector<float>(54, 255));
  for (const char* part : {"data:image/png", "Specific heat", "chain 4", "<svg"}) {
    EXPECT_THAT(read_file("r.html"), HasSubstr(part));
  }
}

TEST_F(PottsCommand, GivesMarginalsAndTheBestLabelling) {
  put_array("costs.npy", {0, INFINITY, 1, 0}, {1, 2, 2});
  put_array("table.npy", {0, 1, 1, 0}, {2, 2});
  for (const std::string pairwise : {"potts", "linear:3", "quadratic", "table.npy"}) {
    const Outcome outcome =
        run("potts --unary costs.npy --beta 2 --marginals p.npy --map best.npy --sweeps 4000 "
            "--seed 1 --json --pairwise " +
            pairwise);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(outcome.json()["map_cost"], 1);
    EXPECT_THAT(values_of("best.npy"), ElementsAre(0, 0));
    EXPECT_THAT(read_npy("p.npy").shape, ElementsAre(1, 2, 2));
    EXPECT_NEAR(values_of("p.npy").at(3), 1 / (1 + std::exp(1)), 0.01);
  }
}

TEST_F(PottsCommand, RefusesBeforeTheWork) {
  put_array("costs.npy", {0, NAN, 1, 0}, {2, 2});
  put("cut.npy", read_file("costs.npy").substr(0, 135));
  expect_failure(2, "potts --beta 1 --shape 4x4", "states");
  expect_failure(2, "potts --beta 1 --shape 4x4 --states 257", "2 to 256");
  expect_failure(2, "potts --beta 1 --shape 4x4 --states 3 --pairwise linear:x", "--pairwise");
  expect_failure(2, "potts --beta 1 --shape 99999x99999 --states 99 --marginals p.npy", "memory");
  expect_failure(2, "potts --beta 1 --unary costs.npy --map m.npy", "is nan");
  expect_failure(2, "potts --beta 1 --unary cut.npy", "cut.npy");
  expect_failure(2, "potts --beta 1 --unary costs.npy --marginals costs.npy", "same file");
}

}  // namespace
}  // namespace heatbath::test
