#include "tiff.hpp"

#include <fmt/format.h>
#include <tiffio.h>

#include <array>
#include <memory>
#include <sstream>
#include <tiffio.hxx>

#include "header.hpp"
#include "heatbath/error.hpp"
#include "matrix.hpp"

namespace heatbath::io {
namespace {

using Tiff = std::unique_ptr<TIFF, decltype(&TIFFClose)>;

struct SampleType {
  int format;
  int bits;
  int depth;  ///< OpenCV's name for it.
};

constexpr std::array<SampleType, 6> kSampleTypes{{{SAMPLEFORMAT_UINT, 8, CV_8U},
                                                  {SAMPLEFORMAT_UINT, 16, CV_16U},
                                                  {SAMPLEFORMAT_INT, 16, CV_16S},
                                                  {SAMPLEFORMAT_INT, 32, CV_32S},
                                                  {SAMPLEFORMAT_IEEEFP, 32, CV_32F},
                                                  {SAMPLEFORMAT_IEEEFP, 64, CV_64F}}};

template <typename Value = std::uint16_t>
Value tag(TIFF* tiff, std::uint32_t name) {
  Value value = 0;
  TIFFGetFieldDefaulted(tiff, name, &value);
  return value;
}

cv::Size size_in_tags(TIFF* tiff, std::uint32_t width_tag, std::uint32_t height_tag) {
  const auto width = tag<std::uint32_t>(tiff, width_tag);
  const auto height = tag<std::uint32_t>(tiff, height_tag);
  check_size(width, height);
  return {static_cast<int>(width), static_cast<int>(height)};
}

/// Thumbnails after the picture do not count as pages.
void check_single_page(TIFF* tiff) {
  const auto is_thumbnail = [tiff] {
    return (tag<std::uint32_t>(tiff, TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) != 0;
  };
  if (is_thumbnail()) {
    throw InputError("it starts with a thumbnail, as camera raw files do; export a plain TIFF");
  }
  while (TIFFLastDirectory(tiff) == 0) {
    if (TIFFReadDirectory(tiff) == 0) throw_damaged();
    if (!is_thumbnail()) {
      throw InputError("this TIFF has several pages; save each as a file of its own");
    }
  }
  if (TIFFSetDirectory(tiff, 0) == 0) throw_damaged();
}

cv::Mat read_plane(TIFF* tiff, cv::Size size, int type, int plane) {
  cv::Mat matrix(size, type);
  if (TIFFIsTiled(tiff) == 0) {
    for (int y = 0; y < size.height; ++y) {
      if (TIFFReadScanline(tiff, matrix.ptr(y), y, plane) < 0) throw_damaged();
    }
    return matrix;
  }
  cv::Mat tile(size_in_tags(tiff, TIFFTAG_TILEWIDTH, TIFFTAG_TILELENGTH), type);
  for (int y = 0; y < size.height; y += tile.rows) {
    for (int x = 0; x < size.width; x += tile.cols) {
      if (TIFFReadTile(tiff, tile.data, x, y, 0, plane) < 0) throw_damaged();
      const cv::Rect inside = cv::Rect({x, y}, tile.size()) & cv::Rect({}, size);
      tile(inside - inside.tl()).copyTo(matrix(inside));
    }
  }
  return matrix;
}

/// Grey or RGB samples, as they are stored.
Planes read_samples(TIFF* tiff, cv::Size size, int depth) {
  const int samples = tag(tiff, TIFFTAG_SAMPLESPERPIXEL);
  if (tag(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG) {
    return split(read_plane(tiff, size, CV_MAKETYPE(depth, samples), 0));
  }
  Planes planes(samples);
  for (int i = 0; i < samples; ++i) planes[i] = read_plane(tiff, size, depth, i);
  return planes;
}

/// Palettes, YCbCr, CMYK and grey of under 8 bits, which libtiff renders as 8-bit RGBA.
Planes render(TIFF* tiff, cv::Size size) {
  cv::Mat rgba(size, CV_8UC4);
  // Asking for the file's own orientation leaves the rows as stored.
  if (TIFFReadRGBAImageOriented(tiff, size.width, size.height, rgba.ptr<std::uint32_t>(),
                                tag(tiff, TIFFTAG_ORIENTATION), /*stop=*/1) == 0) {
    throw_damaged();
  }
  return split(rgba);
}

bool is_premultiplied(TIFF* tiff) {
  std::uint16_t count = 0;
  const std::uint16_t* kinds = nullptr;
  TIFFGetFieldDefaulted(tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds);
  return count == 1 && kinds[0] == EXTRASAMPLE_ASSOCALPHA;
}

void divide_by_alpha(Planes& planes) {
  const cv::Mat alpha = planes.back();
  for (cv::Mat& colour : std::span(planes).first(planes.size() - 1)) {
    cv::divide(colour, alpha, colour, full_scale(alpha));
    colour.setTo(0, alpha == 0);
  }
}

Planes read_planes(TIFF* tiff) {
  const cv::Size size = size_in_tags(tiff, TIFFTAG_IMAGEWIDTH, TIFFTAG_IMAGELENGTH);
  const int photometric = tag(tiff, TIFFTAG_PHOTOMETRIC);
  const int samples = tag(tiff, TIFFTAG_SAMPLESPERPIXEL);
  const int format = tag(tiff, TIFFTAG_SAMPLEFORMAT);
  const int bits = tag(tiff, TIFFTAG_BITSPERSAMPLE);
  const bool grey = photometric == PHOTOMETRIC_MINISBLACK || photometric == PHOTOMETRIC_MINISWHITE;
  const int colours = grey ? 1 : 3;

  const auto* type = std::ranges::find_if(kSampleTypes, [&](const SampleType& known) {
    return known.format == format && known.bits == bits;
  });
  if ((grey || photometric == PHOTOMETRIC_RGB) && type != kSampleTypes.end() &&
      (samples == colours || samples == colours + 1)) {
    Planes planes = read_samples(tiff, size, type->depth);
    if (photometric == PHOTOMETRIC_MINISWHITE) planes[0] = full_scale(planes[0]) - planes[0];
    if (samples > colours && is_premultiplied(tiff)) divide_by_alpha(planes);
    return planes;
  }

  // Rendering would drop any further channel, and any bits beyond 8.
  const int expected = photometric == PHOTOMETRIC_SEPARATED ? 4
                       : photometric == PHOTOMETRIC_PALETTE ? 1
                                                            : colours;
  std::array<char, 1024> reason{};
  if (samples != expected || bits > 8 || format != SAMPLEFORMAT_UINT ||
      TIFFRGBAImageOK(tiff, reason.data()) == 0) {
    throw InputError(fmt::format(
        "this kind of TIFF ({} x {} bits a pixel) is not supported; save it as grey or RGB, in 8 "
        "bits, 16 bits or 32-bit floats",
        samples, bits));
  }
  Planes planes = render(tiff, size);
  planes.resize(colours);
  return planes;
}

}  // namespace

cv::Mat decode_tiff(std::string_view bytes) {
  std::istringstream stream{std::string(bytes)};
  const Tiff tiff(TIFFStreamOpen("", &stream), TIFFClose);
  if (!tiff) throw_damaged();
  check_single_page(tiff.get());
  return upright(merge(read_planes(tiff.get())), tag(tiff.get(), TIFFTAG_ORIENTATION));
}

std::string encode_tiff(const cv::Mat& matrix) {
  std::ostringstream stream;
  const Tiff tiff(TIFFStreamOpen("", &stream), TIFFClose);
  const auto check = [](bool succeeded) {
    if (!succeeded) throw Error("libtiff could not encode the picture");
  };
  const auto set = [&](std::uint32_t name, auto... values) {
    check(TIFFSetField(tiff.get(), name, values...) == 1);
  };
  check(tiff != nullptr);

  const SampleType& type = *std::ranges::find(kSampleTypes, matrix.depth(), &SampleType::depth);
  set(TIFFTAG_IMAGEWIDTH, matrix.cols);
  set(TIFFTAG_IMAGELENGTH, matrix.rows);
  set(TIFFTAG_SAMPLESPERPIXEL, matrix.channels());
  set(TIFFTAG_BITSPERSAMPLE, type.bits);
  set(TIFFTAG_SAMPLEFORMAT, type.format);
  set(TIFFTAG_PHOTOMETRIC, matrix.channels() < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
  set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  set(TIFFTAG_ROWSPERSTRIP, TIFFDefaultStripSize(tiff.get(), 0));
  const std::uint16_t straight_alpha = EXTRASAMPLE_UNASSALPHA;
  if (has_alpha(matrix)) set(TIFFTAG_EXTRASAMPLES, 1, &straight_alpha);

  for (int y = 0; y < matrix.rows; ++y) {
    check(TIFFWriteScanline(tiff.get(), matrix.row(y).data, y) == 1);
  }
  check(TIFFFlush(tiff.get()) == 1);
  return stream.str();
}

}  // namespace heatbath::io
