// Stacks, folders, label maps and the report.

#include <array>
#include <cmath>
#include <numeric>
#include <random>
#include <utility>

#include "program.hpp"

namespace heatbath::test {
namespace {

using ::testing::AllOf;
using ::testing::Not;

class DenoiseFiles : public Scratch {
 protected:
  void SetUp() override {
    Scratch::SetUp();
    fs::create_directory("in");
    write_image("in/a.png", {photo(48, 40, 1, 20)});
    write_image("in/c.tif", {disc(61, 45, 0.1)});
  }
};

/// Upright stripes of four labels, with a share of the pixels drawn anew.
Image label_map(double stray_share) {
  Image image{
      .picture = {80, 60, 3},
      .storage = {
          .palette = {{0, 0, 0, 255}, {128, 0, 0, 255}, {0, 128, 0, 255}, {9, 9, 99, 255}}}};
  std::mt19937 random(1);
  for (int pixel = 0; pixel < image.picture.pixels(); ++pixel) {
    const auto label =
        std::bernoulli_distribution(stray_share)(random) ? random() % 4 : pixel % 80 / 20;
    const Storage::Colour& colour = image.storage.palette[label];
    image.picture.values.insert(image.picture.values.end(), colour.begin(), colour.end() - 1);
  }
  return image;
}

TEST_F(DenoiseFiles, APaletteLabelMapComesBackAsOne) {
  write_image("map.png", label_map(0.1));
  write_image("clean.png", label_map(0));
  auto json = run("denoise map.png out.png --reference clean.png --seed 1 --json").json();
  EXPECT_EQ(json["model"], "labels");
  EXPECT_LT(json["wrong_share"].get<double>(), 0.005);
  EXPECT_EQ(read_image("out.png").storage.palette, label_map(0).storage.palette);
}

TEST_F(DenoiseFiles, GreyStoredAsColourGivesWhatGreyDoes) {
  const Picture like{1, 1, 3};
  write_image("rgb.png", {conform(read_image("in/a.png").picture, like)});
  run("denoise in/a.png grey.png --seed 1");
  run("denoise rgb.png rgb.png --seed 1");
  EXPECT_EQ(read_image("rgb.png").picture.values,
            conform(read_image("grey.png").picture, like).values);
}

TEST_F(DenoiseFiles, AnInfinitePixelIsFilledInAndSaidToBe) {
  Picture picture = read_image("in/a.png").picture;
  picture.depth = Depth::float32;
  const float was = std::exchange(picture.values[500], INFINITY);
  write_image("inf.tif", {picture});
  auto json = run("denoise inf.tif out.tif --report out.html --seed 1 --json").json();
  EXPECT_THAT(json["notes"].dump(), HasSubstr("infinite values"));
  EXPECT_NEAR(read_image("out.tif").picture.values[500], was, 80);
}

TEST_F(DenoiseFiles, WhatACutOutHidesHasNoSayAndStays) {
  const Picture noisy = photo(96, 96, 1, 15);
  Image cut_out{photo(96, 96, 1, 0), std::vector<float>(noisy.values.size())};
  for (int pixel = 0; pixel < 96 * 96; ++pixel) {
    if (pixel % 96 >= 32) continue;
    cut_out.alpha[pixel] = 255;
    cut_out.picture.values[pixel] = noisy.values[pixel];
  }
  write_image("cut.png", cut_out);
  const Outcome outcome = run("denoise cut.png out.png --seed 1 --json");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_NEAR(outcome.json()["sigma"].get<double>(), 15, 2);
  const Picture before = read_image("cut.png").picture;
  const Picture after = read_image("out.png").picture;
  for (int y = 0; y < 96; ++y) EXPECT_EQ(after.at(32, y), before.at(32, y));
}

TEST_F(DenoiseFiles, AnArraysFourthChannelIsSaidToBeAlpha) {
  write_image("four.npy", {photo(8, 8, 3, 5), std::vector<float>(64, 7)});
  EXPECT_THAT(run("denoise four.npy out.npy").err, HasSubstr("fourth channel"));
}

TEST_F(DenoiseFiles, FluxThatRoundingWouldLoseIsKept) {
  Picture counts{64, 64, 1, Depth::uint8, std::vector<float>(std::size_t{64} * 64)};
  std::mt19937 random(1);
  for (int photon = 0; photon < 1000; ++photon) ++counts.values[random() % counts.values.size()];
  write_image("counts.png", {counts});
  for (const std::string name : {"out.png", "out.npy"}) {
    EXPECT_THAT(run("denoise counts.png --seed 1 " + name).err, HasSubstr("dithered"));
    const std::vector<float> values = read_image(name).picture.values;
    EXPECT_NEAR(std::reduce(values.begin(), values.end()), 1000, 30);
  }
  EXPECT_THAT(run("denoise in/a.png out.png --seed 1").err, Not(HasSubstr("dithered")));
}

TEST_F(DenoiseFiles, FaintCountsOfAnyWholeTypeKeepTheirFlux) {
  Image counts{{64, 64, 1, Depth::float32, std::vector<float>(std::size_t{64} * 64)}};
  std::mt19937 random(1);
  for (int photon = 0; photon < 1000; ++photon) ++counts.picture.values[random() % 4096];
  for (const auto& [name, type] : {std::pair{"c.npy", "i8"}, {"c.npy", "u4"}, {"c.tif", "i2"}}) {
    counts.storage.number_type = type;
    write_image(name, counts);
    run(std::string("denoise --seed 1 --quality fast ") + name + " " + name);
    const Image result = read_image(name);
    const std::vector<float>& values = result.picture.values;
    EXPECT_EQ(result.storage.number_type, type);
    EXPECT_NE(values, counts.picture.values);
    EXPECT_NEAR(std::reduce(values.begin(), values.end()), 1000, 50) << type;
  }
}

TEST_F(DenoiseFiles, OnePixelComesBack) {
  write_image("dot.png", {{1, 1, 3, Depth::uint16, {1, 2, 3}}, {4}});
  EXPECT_EQ(run("denoise dot.png out.png").status, 0);
  EXPECT_EQ(read_file("out.png"), read_file("dot.png"));
}

TEST_F(DenoiseFiles, EachPageHasItsOwnNoiseAndScore) {
  const auto write_stack = [](const char* name, float first, float second) {
    const std::array pages{Image{photo(48, 40, 1, first)}, Image{photo(48, 40, 1, second)}};
    put(name, encode_pages(name, pages).bytes);
  };
  write_stack("stack.tif", 10, 30);
  write_stack("clean.tif", 0, 0);
  auto json =
      run("denoise stack.tif out.tif --reference clean.tif --uncertainty u.npy --seed 1 --json")
          .json();
  EXPECT_NEAR(json["pages"][0]["sigma"].get<double>(), 10, 2);
  EXPECT_NEAR(json["pages"][1]["sigma"].get<double>(), 30, 4);
  EXPECT_EQ(json["pages"][1]["psnr"],
            psnr(read_pages("out.tif").at(1).picture, photo(48, 40, 1, 0)));
  EXPECT_EQ(read_pages("u.npy").size(), 2);
  expect_failure(2, "denoise stack.tif out.png", "not 2 pages");
  expect_failure(2, "denoise stack.tif out.tif --reference in/a.png", "is one picture");
}

TEST_F(DenoiseFiles, AFolderGivesWhatEachFileWould) {
  put("in/notes.txt", "");
  const Outcome outcome = run("denoise in out --uncertainty spread --json");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("notes.txt"));
  EXPECT_EQ(outcome.json()["files"][1]["model"], "binary");
  EXPECT_EQ(read_image("spread/a.png.tif").picture.depth, Depth::float32);
  run("denoise in/c.tif alone.tif --seed " + outcome.json()["seed"].dump());
  EXPECT_EQ(read_file("out/c.tif"), read_file("alone.tif"));
}

TEST_F(DenoiseFiles, OneBadFileLosesNoOtherEvenInPlace) {
  const std::string before = read_file("in/c.tif");
  put("in/b.png", "\x89PNG");
  const Outcome outcome = run("denoise in in --seed 1 --json --report r.html");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("b.png"), HasSubstr("cut off")));
  EXPECT_EQ(outcome.json()["files"].size(), 2);
  EXPECT_EQ(outcome.json()["failed"][0]["input"], "in/b.png");
  EXPECT_EQ(read_file("in/b.png"), "\x89PNG");
  EXPECT_NE(read_file("in/c.tif"), before);
  EXPECT_THAT(read_file("r.html"), AllOf(HasSubstr("cut off"), HasSubstr("c.tif")));
}

TEST_F(DenoiseFiles, AFolderNeedsFolders) {
  expect_failure(2, "denoise in out.png", "OUT must be one too");
  expect_failure(2, "denoise in out --uncertainty u.npy", "--uncertainty must be one too");
  expect_failure(2, "denoise in out --uncertainty ./out/", "other than IN and OUT");
  expect_failure(2, "denoise in out --reference in/a.png", "--reference must be one too");
}

TEST_F(DenoiseFiles, TheReportShowsThePicturesAndTheNoise) {
  fs::rename("in/a.png", "<b>.png");
  EXPECT_EQ(run("denoise '<b>.png' out.png --seed 1 --sigma 20 --report r.html").status, 0);
  EXPECT_THAT(read_file("r.html"),
              AllOf(HasSubstr("Before"), HasSubstr("After"), HasSubstr("Uncertainty"),
                    HasSubstr("sigma 20"), HasSubstr("Noise level"), HasSubstr("&#60;b&#62;.png"),
                    Not(HasSubstr("<b>"))));
}

}  // namespace
}  // namespace heatbath::test
