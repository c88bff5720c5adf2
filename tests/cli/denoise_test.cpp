#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>

#include "heatbath/heatbath.hpp"
#include "heatbath/npy.hpp"
#include "program.hpp"

namespace heatbath::test {
namespace {

class Denoise : public Scratch {
 protected:
  void SetUp() override {
    Scratch::SetUp();
    write_image("clean.png", {photo(48, 40, 1, 0), {}});
    write_image("in.png", {photo(48, 40, 1, 20), {}});
  }
};

Picture picture_in(const fs::path& path) { return read_image(path).picture; }

TEST_F(Denoise, CleansAPhotoAndSaysWhatItDid) {
  const Outcome outcome = run("denoise in.png out.png --seed 1");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.err, "");
  for (const char* word : {"photo", "sigma", "seed", "cpu", "time", "out.png"}) {
    EXPECT_THAT(outcome.out, HasSubstr(word));
  }
  EXPECT_GT(psnr(picture_in("out.png"), picture_in("clean.png")), 28);
}

TEST_F(Denoise, FillsInAMaskAndDrawsSamples) {
  Picture holed = picture_in("in.png");
  Picture mask{48, 40, 1, Depth::uint8, std::vector<float>(holed.values.size())};
  for (int x = 0; x < 48; ++x) {
    holed.values[holed.index(x, 20)] = 128;
    mask.values[mask.index(x, 20)] = 1;
  }
  write_image("holed.png", {holed, {}});
  write_image("mask.png", {mask, {}});
  const auto json = run("denoise holed.png out.png --mask mask.png --samples x.npy --draws 3 "
                        "--uncertainty u.npy --report r.html --quality best --seed 1 --json")
                        .json();
  EXPECT_EQ(json["noise"][0]["channel"], "grey");
  EXPECT_GT(psnr(picture_in("out.png"), picture_in("clean.png")), 28);
  EXPECT_THAT(read_npy("x.npy").shape, testing::ElementsAre(3, 40, 48));
  EXPECT_LT(run("denoise in.png out.png --quality fast --json").json()["sweeps"], json["sweeps"]);

  write_image("small.png", {photo(8, 8, 1, 0), {}});
  expect_failure(2, "denoise in.png x.png --mask small.png", "is 8 x 8, but the input is 48 x 40");
  write_image("strokes.png", {{48, 40, 1, Depth::uint8, std::vector<float>(48 * 40)}, mask.values});
  expect_failure(2, "denoise in.png x.png --mask strokes.png", "black on transparent");
  expect_failure(2, "denoise in.png mask.png --mask mask.png", "are the same file");
}

TEST_F(Denoise, JsonScoresTheFileAsWritten) {
  auto json =
      run("denoise in.png out.jpg --reference clean.png --json --seed 18446744073709551615").json();
  EXPECT_EQ(json["seed"].dump(), "18446744073709551615");
  EXPECT_EQ(json["device"], "cpu");
  EXPECT_EQ(json["model"], "photo");
  EXPECT_EQ(json["converged"], true);
  EXPECT_EQ(json["cut_short"], false);
  EXPECT_GT(json["seconds"].get<double>(), 0);
  EXPECT_GT(json["monte_carlo_error"].get<double>(), 0);
  EXPECT_NEAR(json["sigma"].get<double>(), 20, 3);
  EXPECT_EQ(json["psnr"], psnr(picture_in("out.jpg"), picture_in("clean.png")));
  EXPECT_EQ(json["input_psnr"], psnr(picture_in("in.png"), picture_in("clean.png")));
}

TEST_F(Denoise, TheReportedSeedRepeatsTheRunOnAnyThreadsEvenInPlace) {
  const std::string seed = run("denoise in.png out.png --json").json()["seed"].dump();
  run("denoise in.png in.png --threads 3 --simd scalar --seed " + seed);
  EXPECT_EQ(read_file("in.png"), read_file("out.png")) << "seed " << seed;
}

TEST_F(Denoise, PassesItsOptionsOn) {
  auto json =
      run("denoise in.png out.png --sigma 17.5 --chains 2 --warmup 3 --sweeps 8 --json").json();
  EXPECT_NEAR(json["sigma"].get<double>(), 17.5, 1e-4);
  EXPECT_EQ(json["chains"], 2);
  EXPECT_EQ(json["warmup"], 3);
  EXPECT_EQ(json["sweeps"], 8);
}

TEST_F(Denoise, FindsFlippedPixels) {
  write_image("clean.png", {disc(101, 75, 0), {}});
  write_image("in.png", {disc(101, 75, 0.1), {}});
  auto json = run("denoise in.png out.png --reference clean.png --seed 1 --json").json();
  EXPECT_EQ(json["model"], "binary");
  EXPECT_NEAR(json["flip_rate"].get<double>(), 0.1, 0.02);
  EXPECT_GT(json["coupling"].get<double>(), 0);
  EXPECT_NEAR(json["input_wrong_share"].get<double>(), 0.1, 0.02);
  EXPECT_LT(json["wrong_share"].get<double>(), 0.01);
  EXPECT_EQ(run("denoise in.png out.png --model photo --sweeps 4 --json").json()["model"], "photo");
}

TEST_F(Denoise, KeepsDepthAndAlphaOrSaysWhatWasLost) {
  const Image image{conform(photo(24, 20, 3, 20), {1, 1, 3, Depth::uint16, {}}),
                    random_picture(24, 20, 1, Depth::uint16).values};
  write_image("in.png", image);
  write_image("clean.png", {photo(24, 20, 3, 0), {}});
  EXPECT_EQ(run("denoise in.png out.TIF --seed 1").err, "");
  EXPECT_EQ(picture_in("out.TIF").depth, Depth::uint16);
  EXPECT_EQ(read_image("out.TIF").alpha, image.alpha);

  const Outcome outcome = run("denoise in.png out.bmp --seed 1 --reference clean.png --json");
  EXPECT_THAT(outcome.err, ::testing::AllOf(HasSubstr("no alpha"), HasSubstr("no 16-bit")));
  EXPECT_EQ(outcome.json()["notes"].size(), 2);
  EXPECT_NEAR(outcome.json()["psnr"].get<double>(),
              psnr(picture_in("out.bmp"), picture_in("clean.png")), 1e-3);
}

TEST_F(Denoise, UncertaintyIsTheSameInEachFormat) {
  const std::string command = "denoise in.png out.png --seed 1 --uncertainty ";
  run(command + "u.tif");
  run(command + "u.NPY");
  const float white = run(command + "u.png --json").json()["uncertainty_white"];
  const Picture floats = picture_in("u.tif");
  ASSERT_EQ(floats.depth, Depth::float32);
  EXPECT_EQ(read_file("u.NPY"), encode_npy(floats.values, std::array<std::int64_t, 2>{40, 48}));
  EXPECT_EQ(white, std::ranges::max(floats.values));

  Picture shown = picture_in("u.png");
  for (float& value : shown.values) value *= white / 255;
  EXPECT_THAT(shown.values, ::testing::Pointwise(::testing::FloatNear(white / 500), floats.values));
}

TEST_F(Denoise, ANameThatIsNotUtf8LeavesTheJsonValid) {
  EXPECT_EQ(run("denoise in.png 'caf\xe9.png' --json").json()["output"], "caf\uFFFD.png");
  EXPECT_TRUE(fs::exists("caf\xe9.png"));
}

TEST_F(Denoise, TooFewSweepsGiveTheResultWithStatus3) {
  const Outcome outcome = run("denoise in.png out.png --sweeps 1 --json");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_EQ(outcome.json()["converged"], false);
  EXPECT_THAT(outcome.err, HasSubstr("more --sweeps"));
  EXPECT_EQ(picture_in("out.png").width, 48);
}

TEST_F(Denoise, ATimeLimitGivesTheResultSoFar) {
  auto json = run("denoise in.png out.png --sweeps 1000000 --time-limit 0.1 --json").json();
  EXPECT_EQ(json["cut_short"], true);
  EXPECT_LT(json["sweeps"], 1000000);
  EXPECT_EQ(picture_in("out.png").width, 48);
}

/// Of a long run on a terminal, once that shows a bar.
Outcome interrupted(const std::string& arguments) {
  const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
  EXPECT_EQ(unlockpt(terminal), 0);
  Process process(arguments + " --sweeps 1000000 --json 2>" + ptsname(terminal));
  std::string shown;
  for (char letter = 0; letter != '%' && read(terminal, &letter, 1) == 1;) shown += letter;
  process.send(SIGINT);
  Outcome outcome = process.wait();
  close(terminal);

  EXPECT_THAT(shown, HasSubstr("denoising in.png ["));
  EXPECT_EQ(outcome.status, 130);
  return outcome;
}

TEST_F(Denoise, AnInterruptGivesTheResultSoFarButSparesTheInput) {
  const std::string input = read_file("in.png");
  EXPECT_EQ(interrupted("denoise in.png in.png").out, "");
  EXPECT_EQ(read_file("in.png"), input);
  EXPECT_EQ(interrupted("denoise in.png out.png --uncertainty u.npy").json()["interrupted"], true);
  EXPECT_THAT(listing(), ElementsAre("clean.png", "in.png", "out.png", "u.npy"));
}

TEST_F(Denoise, AnInterruptedFolderListsWhatWasFinished) {
  std::filesystem::create_directory("shots");
  std::filesystem::copy("in.png", "shots");
  const auto json = interrupted("denoise shots done").json();
  EXPECT_EQ(json["interrupted"], true);
  EXPECT_EQ(json["files"].size(), 0);
  EXPECT_TRUE(std::filesystem::is_empty("done"));
}

TEST(Program, GivesItsVersionAndAnExampleInEachHelp) {
  EXPECT_EQ(run("--version").out, "heatbath " + std::string(version()) + "\n");
  for (const std::string command :
       {"", "denoise", "train", "ising", "potts", "mh", "infer", "inspect", "fit"}) {
    const Outcome outcome = run(command + " --help");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.out, ::testing::ContainsRegex("Example:\\s+heatbath " + command));
  }
}

}  // namespace
}  // namespace heatbath::test
