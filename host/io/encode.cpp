#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <new>

#include "codecs.hpp"
#include "format.hpp"
#include "heatbath/error.hpp"
#include "heatbath/image.hpp"
#include "host/model/dither.hpp"

namespace heatbath {
namespace io {
namespace {

constexpr std::array<Format, 12> kFormats{{
    {".png", Codec::png, /*bits=*/16, /*channels=*/0, /*alpha=*/true, 1'000'000},
    {".tif", Codec::tiff, 32, 0, true, kMaxPixels},
    {".tiff", Codec::tiff, 32, 0, true, kMaxPixels},
    {".jpg", Codec::jpeg, 8, 0, false, 65'500},
    {".jpeg", Codec::jpeg, 8, 0, false, 65'500},
    {".webp", Codec::webp, 8, 3, true, 16'383},
    {".npy", Codec::npy, 32, 0, true, kMaxPixels},
    {.extension = ".bmp"},
    {.extension = ".pnm", .bits = 16},
    {.extension = ".ppm", .bits = 16, .channels = 3},
    {.extension = ".pgm", .bits = 16, .channels = 1},
    {.extension = ".pbm", .bits = 1, .channels = 1},
}};

[[noreturn]] void refuse(const std::filesystem::path& path, std::string_view reason) {
  throw InputError(fmt::format("cannot write '{}': {}", path.string(), reason));
}

const Format* find_format(const std::filesystem::path& path) {
  return std::ranges::find(kFormats, extension_of(path), &Format::extension);
}

const Format& format_for(const std::filesystem::path& path, const Picture& picture) {
  const Format* format = find_format(path);
  if (format == kFormats.end()) {
    std::array<std::string_view, kFormats.size()> known;
    std::ranges::transform(kFormats, known.begin(), &Format::extension);
    refuse(path, fmt::format("its name must end in one of {}", fmt::join(known, " ")));
  }
  if (std::max(picture.width, picture.height) > format->longest_side) {
    refuse(path, fmt::format("{} holds at most {} pixels a side; use .tif", format->extension,
                             format->longest_side));
  }
  return *format;
}

void check_shape(const Image& image) {
  const Picture& picture = image.picture;
  if (picture.width < 1 || picture.height < 1 || (picture.channels != 1 && picture.channels != 3) ||
      std::ssize(picture.values) != picture.pixels() * picture.channels ||
      (!image.alpha.empty() && std::ssize(image.alpha) != picture.pixels())) {
    throw InputError("the picture's values do not match its width, height and channels");
  }
  const int bits = image.storage.packed_bits;
  if ((bits != 0 && bits != 1 && bits != 2 && bits != 4) ||
      image.storage.palette.size() > 1U << (bits == 0 ? 8 : bits)) {
    throw InputError("the picture's palette and packed bits do not match");
  }
}

const Format& format_for(const std::filesystem::path& path, std::span<const Image> pages) {
  if (pages.empty()) refuse(path, "there is no picture");
  const Format& format = format_for(path, pages[0].picture);
  if (pages.size() > 1 && !format.holds_pages()) {
    refuse(path, fmt::format("{} holds one picture, not {} pages; use .tif", format.extension,
                             pages.size()));
  }
  const auto shape_of = [](const Image& page) {
    const Picture& picture = page.picture;
    return std::tuple(picture.width, picture.height, picture.channels, picture.depth,
                      page.alpha.size(), page.storage.number_type);
  };
  for (const Image& page : pages) {
    check_shape(page);
    if (format.codec == Codec::npy && shape_of(page) != shape_of(pages[0])) {
      refuse(path, "the pages differ in size or type, which an array cannot hold; use .tif");
    }
  }
  return format;
}

void add_once(const Notes& more, Notes& notes) {
  for (const std::string& note : more) {
    if (std::ranges::count(notes, note) == 0) notes.push_back(note);
  }
}

/// Whether its values become the nearest whole numbers. A format of fewer bits scales them instead.
bool is_rounded(const Image& page, const Format& format) {
  if (page.picture.depth == Depth::uint8) return true;
  if (page.picture.depth == Depth::uint16) return format.bits >= 16;
  const std::string& type = page.storage.number_type;
  return format.bits == 32 && (type.starts_with('i') || type.starts_with('u'));
}

std::string encode(std::span<const Image> pages, const Format& format, Notes& notes) {
  const auto dithered = [&](const Image& page) -> std::optional<Image> {
    if (!is_rounded(page, format)) return {};
    std::optional<Picture> whole = dithered_if_dim(page.picture);
    if (!whole) return {};
    add_once(
        {"the values vary too faintly to round, so they were dithered; floats would stay smooth"},
        notes);
    return Image{std::move(*whole), page.alpha, page.metadata, page.storage};
  };
  const auto raster_of = [&](const Image& page) {
    const std::optional<Image> whole = dithered(page);
    Raster raster = fit(whole ? *whole : page, format);
    if (whole) raster.samples = raster.samples.clone();  // They may be a view of it.
    add_once(raster.notes, notes);
    return raster;
  };
  if (format.codec == Codec::npy) return encode_npy_pages(pages, dithered);
  if (format.codec == Codec::tiff) return encode_tiff(pages, raster_of);
  const Raster raster = raster_of(pages[0]);
  if (format.codec == Codec::png) return encode_png(raster);
  if (format.codec == Codec::jpeg) return encode_jpeg(raster);
  if (format.codec == Codec::webp) return encode_webp(raster);
  return encode_with_opencv(raster, format.extension);
}

}  // namespace
}  // namespace io

bool has_image_extension(const std::filesystem::path& path) {
  return io::find_format(path) != io::kFormats.end();
}

void check_image_format(const std::filesystem::path& path, const Picture& picture) {
  io::format_for(path, picture);
}

void check_pages_fit(const std::filesystem::path& path, std::span<const Image> pages) {
  io::format_for(path, pages);
}

EncodedImage encode_pages(const std::filesystem::path& path, std::span<const Image> pages) try {
  const io::Format& format = io::format_for(path, pages);
  EncodedImage encoded;
  for (const Image& page : pages) io::add_once(page.notes, encoded.notes);
  encoded.bytes = io::encode(pages, format, encoded.notes);
  return encoded;
} catch (const cv::Exception& error) {
  if (error.code == cv::Error::StsNoMem) throw std::bad_alloc();
  throw Error(fmt::format("cannot write '{}': OpenCV failed ({})", path.string(), error.err));
}

EncodedImage encode_image(const std::filesystem::path& path, const Image& image) {
  return encode_pages(path, {&image, 1});
}

std::vector<std::string> write_image(const std::filesystem::path& path, const Image& image) {
  EncodedImage encoded = encode_image(path, image);
  write_files(std::array{FileContents{path, std::move(encoded.bytes)}});
  return std::move(encoded.notes);
}

}  // namespace heatbath
