#include <fmt/format.h>

#include <limits>
#include <new>
#include <opencv2/imgcodecs.hpp>

#include "decode_file.hpp"
#include "header.hpp"
#include "heatbath/error.hpp"
#include "heatbath/image.hpp"
#include "matrix.hpp"
#include "muted_stderr.hpp"
#include "tiff.hpp"

namespace heatbath {
namespace io {
namespace {

using namespace std::string_view_literals;

cv::Mat decode_with_opencv(std::string_view bytes, const Header& header) {
  if (bytes.size() > std::numeric_limits<int>::max()) {
    throw InputError("only a TIFF may be larger than 2 GiB");
  }
  const cv::Mat decoded =
      cv::imdecode({reinterpret_cast<const uchar*>(bytes.data()), static_cast<int>(bytes.size())},
                   cv::IMREAD_UNCHANGED);
  if (decoded.empty()) throw_damaged();

  Planes planes = split(swap_red_and_blue(decoded));
  if (header.opaque && has_alpha(decoded)) planes.pop_back();
  if (header.grey && planes.size() >= 3) planes.erase(planes.begin() + 1, planes.begin() + 3);
  if (header.clear_key && planes.size() == 1) {
    const cv::Mat visible = planes[0] != *header.clear_key;
    visible.convertTo(planes.emplace_back(), decoded.depth(), full_scale(decoded) / 255);
  }
  cv::Mat matrix = merge(planes);
  if (header.white) matrix *= full_scale(matrix) / *header.white;
  return upright(matrix, header.orientation);
}

/// Goes by the first bytes, since extensions are often wrong.
cv::Mat decode(std::string_view bytes) {
  const auto starts = [bytes](auto... signatures) {
    return (bytes.starts_with(signatures) || ...);
  };
  if (bytes.empty()) throw InputError("the file is empty");
  if (starts("\x89PNG")) return decode_with_opencv(bytes, png_header(bytes));
  if (starts("\xff\xd8")) return decode_with_opencv(bytes, jpeg_header(bytes));
  if (starts("RIFF")) return decode_with_opencv(bytes, webp_header(bytes));
  if (starts("BM")) return decode_with_opencv(bytes, bmp_header(bytes));
  if (starts("P1", "P2", "P3", "P4", "P5", "P6")) {
    return decode_with_opencv(bytes, pnm_header(bytes));
  }
  if (starts("II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv)) return decode_tiff(bytes);
  throw InputError("it is not a PNG, JPEG, TIFF, WebP, BMP or PNM picture");
}

}  // namespace
}  // namespace io

Image decode_image(std::string_view bytes) try {
  const io::MutedStderr muted;
  return io::to_image(io::decode(bytes));
} catch (const cv::Exception& error) {
  if (error.code == cv::Error::StsNoMem) throw std::bad_alloc();
  throw InputError(fmt::format("OpenCV refuses it ({})", error.err));
}

Image read_image(const std::filesystem::path& path) { return io::decode_file(path, decode_image); }

}  // namespace heatbath
