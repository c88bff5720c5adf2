#include <fmt/format.h>

#include <algorithm>

#include "format.hpp"
#include "matrix.hpp"

namespace heatbath::io {
namespace {

int channels_for(const Image& image, const Format& format) {
  if (format.channels != 0) return format.channels;
  // A palette of greys may come with a profile for colour.
  return is_profile_for(image.metadata.colour_profile, "RGB ") && !image.storage.palette.empty()
             ? 3
             : image.picture.channels;
}

/// Turns rows of floats into a format's samples.
class Conversion {
 public:
  Conversion(const Image& image, const Format& format)
      : image_(image),
        format_(format),
        channels_(channels_for(image, format)),
        own_bits_(image.picture.depth == Depth::uint8    ? 8
                  : image.picture.depth == Depth::uint16 ? 16
                                                         : 32),
        bits_(std::min(own_bits_, format.bits)),
        range_(shown_range(image.picture, bits_)),
        opaque_(white_of(image.alpha, image.picture.depth)) {}

  [[nodiscard]] int type() const {
    return CV_MAKETYPE(depth(), channels_ + (keeps_alpha() ? 1 : 0));
  }

  [[nodiscard]] cv::Mat samples(const cv::Range& rows) const {
    cv::Mat colours = with_channels(view(image_.picture).rowRange(rows), channels_);
    if (image_.alpha.empty()) return rounded(colours, range_);
    const cv::Mat alpha = alpha_view(image_).rowRange(rows);
    if (keeps_alpha()) return merge({rounded(colours, range_), rounded(alpha, {0, opaque_})});
    if (image_.storage.alpha_is_data) return rounded(colours, range_);
    const cv::Scalar paper = cv::Scalar::all(range_.white);
    const cv::Mat cover = with_channels(alpha, channels_);
    return rounded(cv::Mat(colours - paper).mul(cover, 1 / opaque_) + paper, range_);
  }

  [[nodiscard]] Notes notes() const {
    Notes notes;
    const auto lacks = [&](std::string_view what, std::string_view remedy) {
      notes.push_back(fmt::format("{} holds no {}: {}", format_.extension, what, remedy));
    };
    if (channels_ < image_.picture.channels) lacks("colour", "converted to grey");
    if (!image_.alpha.empty() && !keeps_alpha()) {
      if (image_.storage.alpha_is_data) {
        lacks("extra channel", "it was left out");
      } else {
        lacks("alpha", "the picture was laid on white");
      }
    }
    if (bits_ < own_bits_ && bits_ != image_.storage.packed_bits) {
      lacks(fmt::format("{}-bit values", own_bits_),
            fmt::format("{:g} to {:g} was scaled and rounded to 0 to {}", range_.black,
                        range_.white, (1 << bits_) - 1));
    }
    return notes;
  }

 private:
  [[nodiscard]] int depth() const { return bits_ == 32 ? CV_32F : bits_ == 16 ? CV_16U : CV_8U; }
  [[nodiscard]] bool keeps_alpha() const {
    return format_.alpha && !image_.alpha.empty() &&
           (!image_.storage.alpha_is_data || format_.codec == Codec::tiff);
  }

  [[nodiscard]] cv::Mat rounded(const cv::Mat& values, ShownRange range) const {
    if (bits_ == 32) return values;
    const auto [black, white] = range;
    const double scale = ((1 << bits_) - 1) / (white - black);
    // OpenCV's rounding wraps beyond the range of an int, so clip first.
    const cv::Mat clipped = cv::max(cv::min(values.reshape(1), white), black);
    cv::Mat whole;
    clipped.reshape(values.channels()).convertTo(whole, depth(), scale, -scale * black);
    return whole;
  }

  const Image& image_;
  const Format& format_;
  int channels_;
  int own_bits_;
  int bits_;
  ShownRange range_;
  double opaque_;
};

}  // namespace

Raster fit(const Image& image, const Format& format) {
  const Conversion conversion(image, format);
  const Storage& before = image.storage;
  Raster raster{.storage = {.number_type = before.number_type,
                            .separate_planes = before.separate_planes,
                            .zero_is_white = before.zero_is_white,
                            .alpha_is_data = before.alpha_is_data},
                .notes = conversion.notes()};
  if (conversion.type() == CV_32FC(image.picture.channels) && image.alpha.empty()) {
    raster.samples = view(image.picture);
  } else {
    raster.samples.create(image.picture.height, image.picture.width, conversion.type());
    for (const cv::Range& rows : bands_of(raster.samples.size())) {
      conversion.samples(rows).copyTo(raster.samples.rowRange(rows));
    }
  }
  repack(raster, before, format);
  const bool grey = raster.samples.channels() < 3 && raster.storage.palette.empty();
  raster.metadata = fit_metadata(image.metadata, format, grey, raster.notes);
  return raster;
}

}  // namespace heatbath::io
