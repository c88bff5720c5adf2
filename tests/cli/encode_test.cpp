#include <cstring>

#include "scratch.hpp"

namespace heatbath::test {
namespace {

Picture row_of(Depth depth, const std::vector<float>& values) {
  return {static_cast<int>(values.size()), 1, 1, depth, values};
}

void expect_round_trip(const std::string& name, int channels, Depth depth, bool alpha) {
  SCOPED_TRACE(::testing::Message() << name << ", channels " << channels << ", alpha " << alpha);
  Image image{random_picture(7, 5, channels, depth), {}};
  if (alpha) image.alpha = random_picture(7, 5, 1, depth).values;
  const EncodedImage encoded = encode_image(name, image);
  const Image back = decode_image(encoded.bytes);
  EXPECT_THAT(encoded.notes, IsEmpty());
  EXPECT_EQ(back.picture.width, 7);
  EXPECT_EQ(back.picture.depth, depth);
  EXPECT_EQ(back.picture.values, image.picture.values);
  EXPECT_EQ(back.alpha, image.alpha);
}

void expect_conversion(const std::string& name, const Image& image,
                       const std::vector<float>& expected, const std::string& note) {
  const EncodedImage encoded = encode_image(name, image);
  EXPECT_EQ(decode_image(encoded.bytes).picture.values, expected) << name;
  EXPECT_THAT(encoded.notes, ElementsAre(HasSubstr(note)));
}

TEST(Encode, LosslessFormatsKeepEveryValueInAnyLetterCase) {
  for (const int channels : {1, 3}) {
    expect_round_trip("a.Bmp", channels, Depth::uint8, false);
    for (const Depth depth : {Depth::uint8, Depth::uint16}) {
      for (const char* name : {"a.PNG", "a.tiff", "a.pnm"}) {
        expect_round_trip(name, channels, depth, false);
      }
    }
  }
  expect_round_trip("a.webp", 3, Depth::uint8, false);
}

TEST(Encode, AlphaIsCarriedAndLeavesTheColoursAlone) {
  for (const int channels : {1, 3}) {
    for (const Depth depth : {Depth::uint8, Depth::uint16}) {
      for (const char* name : {"a.png", "a.TIF"}) expect_round_trip(name, channels, depth, true);
    }
    expect_round_trip("a.tif", channels, Depth::float32, true);
  }
  expect_round_trip("a.npy", 3, Depth::uint16, true);
}

TEST(Encode, FloatTiffIsExact) {
  const Picture picture{2, 1, 3, Depth::float32, {-1.5F, 1e-20F, 0.1F, 3e20F, 0, 1.0F / 3}};
  EXPECT_EQ(decode_image(encode_image("a.tif", {picture, {}}).bytes).picture.values,
            picture.values);
}

TEST(Encode, RoundsAndClips) {
  const Image image{row_of(Depth::uint8, {-3, 0.4F, 0.6F, 254.6F, 300, 1e20F}), {}};
  EXPECT_THAT(decode_image(encode_image("a.png", image).bytes).picture.values,
              ElementsAre(0, 0, 1, 255, 255, 255));
}

TEST(Encode, ScalesADepthThatTheFormatCannotHoldAndSaysSo) {
  expect_conversion("a.bmp", {row_of(Depth::uint16, {0, 200, 25700, 65535}), {}}, {0, 1, 100, 255},
                    "0 to 65535 was scaled and rounded to 0 to 255");
  expect_conversion("a.png", {row_of(Depth::float32, {-0.1F, 0.25F, 1.1F}), {}}, {0, 16384, 65535},
                    "0 to 1 was");
  expect_conversion("a.bmp", {row_of(Depth::float32, {0, 99.7F, 260}), {}}, {0, 100, 255},
                    "0 to 255 was");
  expect_conversion("a.pbm", {row_of(Depth::uint8, {100, 200}), {}}, {0, 255}, "to 0 to 1");
}

TEST(Encode, StretchesTwelveBitsThatWouldBeBlackInEight) {
  const Picture twelve_bits = row_of(Depth::uint16, {0, 819, 4095});
  expect_conversion("a.bmp", {twelve_bits}, {0, 51, 255}, "0 to 4095 was");
  EXPECT_THAT(unconvert(row_of(Depth::uint8, {0, 51, 255}), twelve_bits).values,
              ::testing::Pointwise(::testing::FloatNear(0.01F), twelve_bits.values));
  EXPECT_EQ(decode_image(encode_image("a.png", {twelve_bits}).bytes).picture.values,
            twelve_bits.values);
}

TEST(Encode, StretchesFloatsThatWouldBeClippedOrBlack) {
  const Picture hounsfield = row_of(Depth::float32, {-1000, -200, 3000});
  expect_conversion("a.bmp", {hounsfield}, {0, 51, 255}, "-1000 to 3000 was");
  EXPECT_THAT(unconvert(row_of(Depth::uint8, {0, 51, 255}), hounsfield).values,
              ::testing::Pointwise(::testing::FloatNear(0.01F), hounsfield.values));
  const Image counts{row_of(Depth::float32, {0, 800, 4000})};
  expect_conversion("a.bmp", counts, {0, 51, 255}, "0 to 4000 was");
  expect_conversion("a.png", counts, {0, 800, 4000}, "0 to 65535 was");
  expect_conversion("a.png", {row_of(Depth::float32, {2e-19F, 1e-18F})}, {13107, 65535}, "1e-18");
}

TEST(Encode, SaysWhenAlphaOrColourIsLeftOut) {
  expect_conversion("a.bmp", {row_of(Depth::uint8, {5, 5, 5}), {255, 51, 0}}, {5, 205, 255},
                    "laid on white");
  expect_conversion("a.pgm", {{1, 1, 3, Depth::uint8, {255, 0, 0}}, {}}, {76}, "no colour");
}

TEST(Encode, RefusesWhatItCannotWrite) {
  const Picture wide = random_picture(16384, 1, 1, Depth::uint8);
  EXPECT_THAT([&] { check_image_format("a.webp", wide); }, refuses("16383"));
  EXPECT_THAT([&] { check_image_format("a.gif", wide); }, refuses(".png"));
  EXPECT_THAT([&] { check_image_format("png", wide); }, refuses(".png"));
  const Image short_of_alpha{wide, {1}};
  EXPECT_THAT([&] { encode_image("a.png", short_of_alpha); }, refuses("do not match"));
}

TEST(Encode, NpyHasNumPysLayout) {
  const std::string bytes =
      encode_image("a.npy", {{2, 1, 3, Depth::float32, {1, 2, 3, 4, 5, 6.5F}}}).bytes;
  std::string header =
      "\x93NUMPY\x01\x00\x76\x00{'descr': '<f4', 'fortran_order': False, 'shape': (1, 2, 3), }"s;
  header.resize(127, ' ');
  ASSERT_EQ(bytes.size(), 128 + 6 * sizeof(float));
  EXPECT_EQ(bytes.substr(0, 128), header + "\n");
  std::vector<float> values(6);
  std::memcpy(values.data(), &bytes[128], 6 * sizeof(float));
  EXPECT_THAT(values, ElementsAre(1, 2, 3, 4, 5, 6.5F));
  EXPECT_THAT(encode_image("a.npy", {row_of(Depth::float32, {1, 2})}).bytes,
              HasSubstr("'shape': (1, 2), }"));
}

TEST(Conform, TakesTheChannelsAndUnitsOfTheOther) {
  const Picture like{1, 1, 3, Depth::uint16, {0, 0, 0}};
  EXPECT_THAT(conform(row_of(Depth::uint8, {2}), like).values, ElementsAre(514, 514, 514));
}

}  // namespace
}  // namespace heatbath::test
