#include <fmt/format.h>

#include <algorithm>
#include <new>

#include "codecs.hpp"
#include "heatbath/error.hpp"
#include "heatbath/image.hpp"
#include "npy_types.hpp"

namespace heatbath {
namespace {

using namespace std::string_view_literals;

std::vector<Image> one_page(io::Raster raster) {
  std::vector<Image> pages;
  pages.push_back(io::to_image(std::move(raster)));
  return pages;
}

/// Whether a float's 24 bits cannot tell whole numbers apart.
bool needs_more_digits(const Image& page) {
  const std::string& type = page.storage.number_type;
  if (type.empty() || type.starts_with('f') || npy_type(type).fits_a_float) return false;
  const auto [least, greatest] = finite_range(page.picture.values);
  return std::max(-least, greatest) >= 0x1p24F;
}

/// Goes by the first bytes, since extensions are often wrong.
std::vector<Image> decode(std::string_view bytes) try {
  const auto starts = [bytes](auto... signatures) {
    return (bytes.starts_with(signatures) || ...);
  };
  if (bytes.empty()) throw InputError("the file is empty");
  if (starts("\x89PNG")) return one_page(io::decode_png(bytes));
  if (starts("\xff\xd8")) return one_page(io::decode_jpeg(bytes));
  if (starts("RIFF")) return one_page(io::decode_webp(bytes));
  if (starts("BM")) return one_page(io::decode_bmp(bytes));
  if (starts("P1", "P2", "P3", "P4", "P5", "P6")) return one_page(io::decode_pnm(bytes));
  if (starts("II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv)) return io::decode_tiff(bytes);
  if (starts("\x93NUMPY")) return io::decode_npy_pages(bytes);
  throw InputError("it is not a PNG, JPEG, TIFF, WebP, BMP, PNM or NumPy file");
} catch (const cv::Exception& error) {
  if (error.code == cv::Error::StsNoMem) throw std::bad_alloc();
  throw InputError(fmt::format("OpenCV refuses it ({})", error.err));
}

}  // namespace

std::vector<Image> decode_pages(std::string_view bytes) {
  std::vector<Image> pages = decode(bytes);
  for (Image& page : pages) {
    if (needs_more_digits(page)) {
      page.notes.emplace_back(
          "values were rounded to 7 digits; subtract their offset to keep more");
    }
    if (page.storage.alpha_is_data) {
      page.notes.emplace_back("the last channel was treated like alpha, and left as it is");
    }
  }
  return pages;
}

Image decode_image(std::string_view bytes) {
  std::vector<Image> pages = decode_pages(bytes);
  if (pages.size() > 1) {
    throw InputError(fmt::format("it has {} pages, where one picture is needed", pages.size()));
  }
  return std::move(pages[0]);
}

std::vector<Image> read_pages(const std::filesystem::path& path) {
  return decode_file(path, decode_pages);
}

Image read_image(const std::filesystem::path& path) { return decode_file(path, decode_image); }

}  // namespace heatbath
