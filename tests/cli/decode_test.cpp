#include <opencv2/imgcodecs.hpp>

#include "file_parts.hpp"
#include "scratch.hpp"

namespace heatbath::test {
namespace {

std::string encoded(const std::string& name, const Picture& picture) {
  return encode_image(name, {picture, {}}).bytes;
}

TEST(Decode, GivesRedFirst) {
  EXPECT_THAT(decode_image("P6 1 1 255\n\x01\x02\x03").picture.values, ElementsAre(1, 2, 3));
}

TEST(Decode, RefusesEveryFormatCutOffAtAnyLength) {
  ::testing::internal::CaptureStderr();
  for (const char* name : {"a.png", "a.jpg", "a.bmp", "a.ppm", "a.pbm", "a.webp", "a.tif"}) {
    const std::string whole = encoded(name, random_picture(12, 9, 3, Depth::uint8));
    ASSERT_EQ(decode_image(whole).picture.width, 12);
    for (std::size_t size = 4; size < whole.size(); ++size) {
      ASSERT_THAT([&] { decode_image(whole.substr(0, size)); }, refuses("cut off"))
          << name << " at " << size << " of " << whole.size();
    }
  }
  EXPECT_EQ(::testing::internal::GetCapturedStderr(), "");
}

TEST(Decode, RefusesAJpegThatEndsProperlyButLacksItsMiddle) {
  std::string jpeg = encoded("a.jpg", random_picture(64, 64, 1, Depth::uint8));
  jpeg.erase(jpeg.size() / 2, jpeg.size() / 4);
  EXPECT_THAT([&] { decode_image(jpeg); }, refuses("damaged"));
}

TEST(Decode, RefusesTooManyPixelsFromTheHeaderAlone) {
  const Picture small = random_picture(8, 8, 1, Depth::uint8);
  const std::string side = big_endian(20000).substr(2);
  const std::string reversed(side.rbegin(), side.rend());
  std::string jpeg = encoded("a.jpg", small);
  for (const std::string& bytes : {
           encoded("a.png", small)
               .replace(8, 25,
                        chunk("IHDR", big_endian(20000) + big_endian(20000) + "\x08\0\0\0\0"s)),
           encoded("a.bmp", small).replace(18, 2, reversed).replace(22, 2, reversed),
           jpeg.replace(jpeg.find("\xff\xc0") + 5, 4, side + side),
           "P5\n# a comment\n20000 20000\n255\n"s,
       }) {
    EXPECT_THAT([&] { decode_image(bytes); }, refuses("pixels, not 20000 x 20000"));
  }
}

TEST(Decode, TakesABlankPictureHoweverSmallItsFile) {
  const Picture blank{1500, 1000, 1, Depth::uint8, std::vector<float>(1500 * 1000)};
  for (const char* name : {"a.png", "a.jpg", "a.tif", "a.pbm"}) {
    EXPECT_EQ(decode_image(encoded(name, blank)).picture.width, blank.width) << name;
  }
}

TEST(Decode, TurnsAJpegAsOpenCvDisplaysIt) {
  for (char orientation = 1; orientation <= 8; ++orientation) {
    const std::string block = "Exif\0\0"s + exif(orientation);
    std::string jpeg = encoded("a.jpg", random_picture(16, 8, 1, Depth::uint8));
    jpeg.insert(2, "\xff\xe1" + big_endian(block.size() + 2).substr(2) + block);

    const cv::Mat shown =
        cv::imdecode(std::vector<uchar>(jpeg.begin(), jpeg.end()), cv::IMREAD_GRAYSCALE);
    const Picture picture = decode_image(jpeg).picture;
    EXPECT_EQ(picture.width, orientation > 4 ? 8 : 16);
    EXPECT_EQ(picture.values, std::vector<float>(shown.datastart, shown.dataend));
  }
}

TEST(Decode, TurnsAlphaWithThePicture) {
  const Image image{{2, 1, 3, Depth::uint8, {1, 2, 3, 4, 5, 6}}, {10, 20}};
  const Image turned =
      decode_image(with_chunk(encode_image("a.png", image).bytes, "eXIf", exif(8)));
  EXPECT_EQ(turned.picture.height, 2);
  EXPECT_THAT(turned.picture.values, ElementsAre(4, 5, 6, 1, 2, 3));
  EXPECT_THAT(turned.alpha, ElementsAre(20, 10));
}

TEST(Decode, MakesAlphaOfAGreyPngsTransparentLevel) {
  const std::string png = encoded("a.png", {3, 1, 1, Depth::uint16, {6, 7, 8}});
  EXPECT_THAT(decode_image(with_chunk(png, "tRNS", "\0\x07"s)).alpha, ElementsAre(65535, 0, 65535));
}

TEST(Decode, KeepsGreyThatOpenCvExpandsToColour) {
  const std::string grey_and_alpha =
      "\x89\x50\x4e\x47\x0d\x0a\x1a\x0a\x00\x00\x00\x0d\x49\x48\x44\x52\x00\x00\x00\x01\x00\x00"
      "\x00\x01\x08\x04\x00\x00\x00\xb5\x1c\x0c\x02\x00\x00\x00\x0b\x49\x44\x41\x54\x78\x9c\x63"
      "\x60\xe7\x04\x00\x00\x1a\x00\x11\x60\xcd\x24\x92\x00\x00\x00\x00\x49\x45\x4e\x44\xae\x42"
      "\x60\x82"s;
  const std::string grey_palette =
      "\x89\x50\x4e\x47\x0d\x0a\x1a\x0a\x00\x00\x00\x0d\x49\x48\x44\x52\x00\x00\x00\x01\x00\x00"
      "\x00\x01\x01\x03\x00\x00\x00\x25\xdb\x56\xca\x00\x00\x00\x06\x50\x4c\x54\x45\x00\x00\x00"
      "\x07\x07\x07\x71\x0d\xac\x2e\x00\x00\x00\x0a\x49\x44\x41\x54\x78\x9c\x63\x68\x00\x00\x00"
      "\x82\x00\x81\x77\xcd\x72\xb6\x00\x00\x00\x00\x49\x45\x4e\x44\xae\x42\x60\x82"s;
  EXPECT_THAT(decode_image(grey_and_alpha).picture.values, ElementsAre(7));
  EXPECT_THAT(decode_image(grey_and_alpha).alpha, ElementsAre(9));
  EXPECT_THAT(decode_image(grey_palette).picture.values, ElementsAre(7));
}

TEST(Decode, RefusesAnAnimation) {
  const std::string png = with_chunk(encoded("a.png", random_picture(4, 4, 1, Depth::uint8)),
                                     "acTL", big_endian(2) + big_endian(0));
  EXPECT_THAT([&] { decode_image(png); }, refuses("animation"));
}

TEST(Decode, StretchesAPnmToItsDepthsWhite) {
  EXPECT_THAT(decode_image("P5 2 1 15\n\x05\x0f").picture.values, ElementsAre(85, 255));
  EXPECT_THAT(decode_image("P2 2 1 15\n5 15\n").picture.values, ElementsAre(85, 255));
  EXPECT_THAT(decode_image("P2 2 1 1023\n0 1023\n").picture.values, ElementsAre(0, 65535));
}

TEST(Decode, DoesNotTakeABmpsPaddingForAlpha) {
  const auto bmp = [](const std::string& masks) {
    return "BM\x46\0\0\0\0\0\0\0\x42\0\0\0\x28\0\0\0\x01\0\0\0\x01\0\0\0\x01\0\x20\0\x03\0\0\0"s +
           std::string(20, '\0') + masks + "\x03\x02\x01\0"s;
  };
  const Image image = decode_image(bmp("\0\0\xff\0\0\xff\0\0\xff\0\0\0"s));
  EXPECT_THAT(image.picture.values, ElementsAre(1, 2, 3));
  EXPECT_THAT(image.alpha, IsEmpty());
  EXPECT_THAT([&] { decode_image(bmp("\xff\0\0\0\0\xff\0\0\0\0\xff\0"s)); }, refuses("order"));
}

}  // namespace
}  // namespace heatbath::test
