// A result is shown as its input was, or a note says why not.

#include "file_parts.hpp"

namespace heatbath::test {
namespace {

/// The least that libpng takes for an ICC profile, and bytes that do not compress.
std::string profile_for(const std::string& space) {
  std::string profile = big_endian(512) + "none\x02\0\0\0mntr"s + space + "XYZ ";
  profile.resize(36);
  profile += "acsp";
  profile.resize(68);
  profile += big_endian(0xf6d6) + big_endian(0x10000) + big_endian(0xd32d);  // D50.
  profile.resize(132);
  for (const float byte : random_picture(380, 1, 1, Depth::uint8).values) {
    profile += static_cast<char>(static_cast<int>(byte));
  }
  return profile;
}

Image described(char orientation) {
  return {.picture = random_picture(6, 4, 3, Depth::uint8),
          .metadata = {.colour_profile = profile_for("RGB "),
                       .exif = exif(orientation),
                       .xmp = "<a tiff:Orientation=\"" + std::to_string(orientation) + "\"/>",
                       .resolution = Resolution{254, 127, Resolution::Unit::inch}}};
}

Metadata after_writing(const std::string& name, const Image& image) {
  return decode_image(encode_image(name, image).bytes).metadata;
}

TEST(Metadata, IsCarriedByEveryFormatThatHoldsIt) {
  const Image image = described(1);
  for (const std::string name : {"a.png", "a.jpg", "a.webp", "a.tif"}) {
    SCOPED_TRACE(name);
    const Metadata back = after_writing(name, image);
    EXPECT_EQ(back.colour_profile, image.metadata.colour_profile);
    EXPECT_EQ(back.xmp, image.metadata.xmp);
    EXPECT_EQ(back.exif, name == "a.tif" ? "" : image.metadata.exif);
  }
  EXPECT_EQ(after_writing("a.png", image).resolution->across, 100);
  EXPECT_EQ(after_writing("a.jpg", image).resolution->down, 127);
  EXPECT_EQ(after_writing("a.tif", image).resolution->across, 254);
}

TEST(Metadata, APictureIsTurnedOnlyOnce) {
  const Image turned = decode_image(encode_image("a.jpg", described(6)).bytes);
  EXPECT_EQ(turned.picture.width, 4);
  EXPECT_EQ(turned.metadata.exif, exif(1));
  EXPECT_EQ(turned.metadata.xmp, described(1).metadata.xmp);
  EXPECT_EQ(turned.metadata.resolution->across, 127);
}

TEST(Metadata, WhatIsLeftOutIsNamed) {
  Image image = described(1);
  EXPECT_THAT(encode_image("a.bmp", image).notes,
              ElementsAre(HasSubstr("colour profile, EXIF, XMP")));
  image.metadata.xmp.resize(70'000, ' ');
  image.metadata.colour_profile = profile_for("CMYK");
  EXPECT_THAT(encode_image("a.jpg", image).notes, ElementsAre(HasSubstr("colour profile, XMP")));
}

TEST(Metadata, APngKeepsItsGammaAndOtherFormatsSayThatTheyCannot) {
  const auto with_gamma = [](std::uint32_t gamma) {
    const std::string png = encode_image("a.png", {random_picture(2, 2, 1, Depth::uint8)}).bytes;
    return decode_image(with_chunk(png, "gAMA", big_endian(gamma)));
  };
  EXPECT_THAT(encode_image("a.png", with_gamma(100'000)).bytes,
              HasSubstr(chunk("gAMA", big_endian(100'000))));
  EXPECT_THAT(encode_image("a.tif", with_gamma(100'000)).notes, ElementsAre(HasSubstr("gamma")));
  EXPECT_THAT(encode_image("a.tif", with_gamma(45'455)).notes, IsEmpty());
}

TEST(Metadata, AFormatKeepsItsOwnTexts) {
  const Image image{.picture = random_picture(2, 2, 1, Depth::uint8),
                    .metadata = {.png_chunks = {{"tEXt", "Title\0Dust"s}},
                                 .jpeg_segments = {{0xfe, "A comment"}},
                                 .tiff_texts = {{270, "unit=micron"}}}};
  EXPECT_EQ(after_writing("a.png", image).png_chunks, image.metadata.png_chunks);
  EXPECT_EQ(after_writing("a.jpg", image).jpeg_segments, image.metadata.jpeg_segments);
  EXPECT_EQ(after_writing("a.tif", image).tiff_texts, image.metadata.tiff_texts);
}

}  // namespace
}  // namespace heatbath::test
