#include "heatbath/train.hpp"

#include "program.hpp"

namespace heatbath::test {
namespace {

class Train : public Scratch {
 protected:
  void SetUp() override {
    Scratch::SetUp();
    write_image("grey.png", {photo(kMinTrainingSide, kMinTrainingSide, 1, 2), {}});
    write_image("colour.png", {photo(kMinTrainingSide + 9, kMinTrainingSide, 3, 2), {}});
  }
};

TEST_F(Train, WritesAPriorThatDenoiseUses) {
  const Outcome outcome =
      run("train grey.png colour.png --output p.json --steps 2 --seed 5 --json");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  auto json = outcome.json();
  EXPECT_EQ(json["pictures"], 2);
  EXPECT_EQ(json["steps"], 2);
  EXPECT_EQ(json["seed"], 5);

  run("denoise grey.png own.png --sigma 20 --seed 1 --sweeps 4 --prior p.json");
  run("denoise grey.png builtin.png --sigma 20 --seed 1 --sweeps 4");
  EXPECT_NE(read_file("own.png"), read_file("builtin.png"));
}

TEST_F(Train, RefusesBeforeTheWork) {
  write_image("small.png", {photo(80, kMinTrainingSide - 1, 1, 0), {}});
  expect_failure(2, "train grey.png", "--output");
  expect_failure(2, "train --output p.json", "at least one picture");
  expect_failure(2, "train grey.png small.png --output p.json", "'small.png' is 80 x");
  expect_failure(2, "train grey.png --output grey.png", "the same file");
  expect_failure(2, "train grey.png --output nowhere/p.json", "folder does not exist");
  expect_failure(2, "train grey.png --output p.json --steps 0", "--steps must be");
}

}  // namespace
}  // namespace heatbath::test
