#include <tiffio.h>

#include <functional>

#include "scratch.hpp"

namespace heatbath::test {
namespace {

using Tiff = Scratch;

struct Page {
  int width = 2;
  int height = 1;
  int samples = 1;
  int bits = 8;
  int photometric = PHOTOMETRIC_MINISBLACK;
  std::vector<std::string> blocks{"\x01\x02"};  ///< Strips, or tiles if `more_tags` asks for them.
  std::function<void(TIFF*)> more_tags = [](TIFF*) {};
};

Image write_and_read(std::vector<Page> pages) {
  TIFF* tiff = TIFFOpen("a.tif", "w");
  for (Page& page : pages) {
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, page.width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, page.height);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, page.samples);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, page.bits);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, page.photometric);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    page.more_tags(tiff);
    const auto write = TIFFIsTiled(tiff) != 0 ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip;
    std::uint32_t index = 0;
    for (std::string& block : page.blocks) write(tiff, index++, block.data(), std::ssize(block));
    TIFFWriteDirectory(tiff);
  }
  TIFFClose(tiff);
  return read_image("a.tif");
}

std::function<void(TIFF*)> with_tag(std::uint32_t tag, auto... values) {
  return [=](TIFF* tiff) { TIFFSetField(tiff, tag, values...); };
}

TEST_F(Tiff, EveryPageIsReadUnlessOneIsCutOff) {
  EXPECT_THAT([] { write_and_read({{}, {.blocks = {"\x03\x04"}}}); }, refuses("2 pages"));
  EXPECT_THAT(read_pages("a.tif").at(1).picture.values, ElementsAre(3, 4));
  fs::resize_file("a.tif", fs::file_size("a.tif") - 40);
  EXPECT_THAT([] { read_pages("a.tif"); }, refuses("cut off"));
}

TEST_F(Tiff, PagesThatAreNotListedAreNotLostInSilence) {
  const Page stack{.more_tags = with_tag(TIFFTAG_IMAGEDESCRIPTION, "ImageJ=1.5\nimages=9\n")};
  EXPECT_THAT([&] { write_and_read({stack}); }, refuses("only its first page"));
}

TEST_F(Tiff, AThumbnailIsNeitherAPageNorThePicture) {
  const Page thumbnail{.blocks = {"\x09\x09"},
                       .more_tags = with_tag(TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE)};
  EXPECT_THAT(write_and_read({{}, thumbnail}).picture.values, ElementsAre(1, 2));
  EXPECT_THAT([&] { write_and_read({thumbnail}); }, refuses("thumbnail"));
}

TEST_F(Tiff, TooManyPixelsAreRefused) {
  EXPECT_THAT([] { write_and_read({{.width = 20000, .height = 20000}}); }, refuses("268435456"));
}

TEST_F(Tiff, SeparatePlanesAreInterleaved) {
  const Page page{.samples = 3,
                  .photometric = PHOTOMETRIC_RGB,
                  .blocks = {"\x01\x04", "\x02\x05", "\x03\x06"},
                  .more_tags = with_tag(TIFFTAG_PLANARCONFIG, PLANARCONFIG_SEPARATE)};
  EXPECT_THAT(write_and_read({page}).picture.values, ElementsAre(1, 2, 3, 4, 5, 6));
}

TEST_F(Tiff, TilesMayOverhang) {
  const Page page{.width = 17,
                  .blocks = {std::string(256, 1), std::string(256, 2)},
                  .more_tags = [](TIFF* tiff) {
                    TIFFSetField(tiff, TIFFTAG_TILEWIDTH, 16);
                    TIFFSetField(tiff, TIFFTAG_TILELENGTH, 16);
                  }};
  std::vector<float> expected(16, 1);
  expected.push_back(2);
  EXPECT_EQ(write_and_read({page}).picture.values, expected);
}

TEST_F(Tiff, ZeroMayMeanWhite) {
  Page page{.photometric = PHOTOMETRIC_MINISWHITE};
  EXPECT_THAT(write_and_read({page}).picture.values, ElementsAre(254, 253));
  page.bits = 1;
  page.blocks = {"\x80"};
  EXPECT_THAT(write_and_read({page}).picture.values, ElementsAre(0, 255));
}

TEST_F(Tiff, OrientationIsApplied) {
  const Image image =
      write_and_read({{.more_tags = with_tag(TIFFTAG_ORIENTATION, ORIENTATION_LEFTBOT)}});
  EXPECT_EQ(image.picture.height, 2);
  EXPECT_THAT(image.picture.values, ElementsAre(2, 1));
}

TEST_F(Tiff, PremultipliedColoursAreRestored) {
  const std::uint16_t kind = EXTRASAMPLE_ASSOCALPHA;
  const Image image = write_and_read({{.samples = 2,
                                       .blocks = {"\x0a\x33\0\0"s},
                                       .more_tags = with_tag(TIFFTAG_EXTRASAMPLES, 1, &kind)}});
  EXPECT_THAT(image.picture.values, ElementsAre(50, 0));
  EXPECT_THAT(image.alpha, ElementsAre(51, 0));
}

TEST_F(Tiff, ChannelsOrBitsThatWouldBeLostAreRefused) {
  for (const Page& page :
       {Page{.samples = 5, .blocks = {"0123456789"}}, Page{.bits = 12, .blocks = {"012"}}}) {
    EXPECT_THAT([&] { write_and_read({page}); }, refuses("not supported"));
  }
}

}  // namespace
}  // namespace heatbath::test
