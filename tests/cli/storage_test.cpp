// A result is stored as its input was, as far as its values allow.

#include <array>

#include "heatbath/npy.hpp"
#include "scratch.hpp"

namespace heatbath::test {
namespace {

using Shape = std::vector<std::int64_t>;

Image written(const std::string& name, const Image& image) {
  return decode_image(encode_image(name, image).bytes);
}

/// Green, red and red again, though the last two have indices of their own.
Image indexed() {
  return {.picture = {3, 1, 3, Depth::uint8, {0, 200, 0, 255, 0, 0, 255, 0, 0}},
          .storage = {.packed_bits = 2,
                      .palette = {{255, 0, 0, 255}, {0, 200, 0, 255}, {255, 0, 0, 255}},
                      .indices = {0, 2, 0}}};
}

TEST(Storage, APaletteKeepsItsIndicesWhereTheColourIsUnchanged) {
  for (const char* name : {"a.png", "a.tif"}) {
    const Image back = written(name, indexed());
    EXPECT_EQ(back.picture.values, indexed().picture.values);
    EXPECT_THAT(back.storage.indices, ElementsAre(1, 2, 0));
    EXPECT_EQ(back.storage.packed_bits, 2);
  }
}

TEST(Storage, APaletteKeepsItsAlpha) {
  Image image = indexed();
  image.storage.palette[1][3] = 9;
  image.alpha = {9, 255, 255};
  EXPECT_EQ(written("a.png", image).storage.palette, image.storage.palette);
  EXPECT_EQ(written("a.tif", image).alpha, image.alpha);
}

TEST(Storage, NewShadesAreNotForcedIntoAPaletteOrFewBits) {
  Image colours = indexed();
  colours.picture.values[0] = 7;
  const Image greys{.picture = {2, 1, 1, Depth::uint8, {0, 7}}, .storage = {.packed_bits = 1}};
  for (const Image& image : {colours, greys}) {
    EXPECT_EQ(written("a.png", image).picture.values, image.picture.values);
    EXPECT_THAT(encode_image("a.png", image).notes, ElementsAre(HasSubstr("more shades")));
  }
}

TEST(Storage, OneBitStaysOneBit) {
  const Image scan{.picture = disc(21, 9, 0.3),
                   .storage = {.packed_bits = 1, .zero_is_white = true}};
  for (const char* name : {"a.png", "a.tif", "a.pbm"}) {
    const Image back = written(name, scan);
    EXPECT_EQ(back.picture.values, scan.picture.values) << name;
    EXPECT_EQ(back.storage.packed_bits, 1);
    EXPECT_THAT(encode_image(name, scan).notes, IsEmpty());
  }
  EXPECT_TRUE(written("a.tif", scan).storage.zero_is_white);
}

TEST(Storage, NumbersGoBackToTheirTypeRoundedAndClipped) {
  for (const char* name : {"a.tif", "a.npy"}) {
    Image image{.picture = {3, 1, 1, Depth::float32, {-5.4F, 2.6F, 1e6F}},
                .storage = {.number_type = "i2"}};
    EXPECT_THAT(written(name, image).picture.values, ElementsAre(-5, 3, 32767));
    image.storage.number_type = "u4";
    EXPECT_THAT(written(name, image).picture.values, ElementsAre(0, 3, 1e6));
    image.storage.number_type = "f8";
    EXPECT_EQ(written(name, image).storage.number_type, "f8");
  }
}

TEST(Storage, DoublesThatFloatsWouldLoseAreRefused) {
  const auto decoding = [](const auto& values) {
    return [=] { decode_image(encode_npy(values, Shape{1, 2})); };
  };
  EXPECT_THAT(decoding(std::vector{1e-58, 3e-58}), refuses("scale them"));
  EXPECT_THAT(decoding(std::vector{1e9, 1e9 + 1}), refuses("subtract their offset"));
  EXPECT_THAT(decoding(std::vector{1 << 30, (1 << 30) + 1}), refuses("subtract their offset"));

  Image image{{2, 1, 1, Depth::float32, {1e-36F, 0}}, {1, 1}};
  image.storage.number_type = "f8";
  EXPECT_THAT([&] { decode_image(encode_image("x.tif", image).bytes); }, refuses("scale them"));
}

TEST(Storage, LostDigitsAreNoted) {
  const auto notes = [](const auto& values) {
    return decode_image(encode_npy(values, Shape{1, 2})).notes;
  };
  EXPECT_THAT(notes(std::vector{0, 1 << 25}), ElementsAre(HasSubstr("7 digits")));
  EXPECT_THAT(notes(std::vector{0.1, 1e9}), IsEmpty());
}

TEST(Storage, AnArrayKeepsItsShape) {
  const std::vector<float> values = random_picture(60, 1, 1, Depth::uint8).values;
  const std::vector<std::pair<Shape, std::size_t>> pages_by_shape{
      {{6, 10}, 1},    {{4, 5, 3}, 1}, {{3, 5, 4}, 1},   {{6, 10, 1}, 1},
      {{1, 6, 10}, 1}, {{3, 4, 5}, 3}, {{2, 5, 2, 3}, 2}};
  for (const auto& [shape, count] : pages_by_shape) {
    const std::string bytes = encode_npy(values, shape);
    const std::vector<Image> pages = decode_pages(bytes);
    EXPECT_EQ(pages.size(), count);
    EXPECT_EQ(encode_pages("a.npy", pages).bytes, bytes);
  }
  EXPECT_THAT([&] { decode_pages(encode_npy(values, Shape{60})); }, refuses("shape is (60)"));
}

TEST(Storage, AColumnMajorArrayIsNotTransposed) {
  std::string bytes = encode_npy(std::vector<float>{1, 4, 2, 5, 3, 6}, Shape{2, 3});
  bytes.replace(bytes.find("False"), 5, "True ");
  EXPECT_THAT(decode_image(bytes).picture.values, ElementsAre(1, 2, 3, 4, 5, 6));
}

TEST(Storage, OnlyATiffHoldsPagesOfDifferentKinds) {
  const std::array pages{Image{random_picture(3, 2, 1, Depth::uint16)},
                         Image{.picture = random_picture(300, 250, 3, Depth::uint8),
                               .storage = {.separate_planes = true}}};
  const std::vector<Image> back = decode_pages(encode_pages("a.tif", pages).bytes);
  ASSERT_EQ(back.size(), 2);
  EXPECT_EQ(back[0].picture.values, pages[0].picture.values);
  EXPECT_EQ(back[1].picture.values, pages[1].picture.values);
  EXPECT_TRUE(back[1].storage.separate_planes);
  EXPECT_THAT([&] { check_pages_fit("a.npy", pages); }, refuses("differ"));
  EXPECT_THAT([&] { check_pages_fit("a.png", pages); }, refuses("not 2 pages"));
}

}  // namespace
}  // namespace heatbath::test
