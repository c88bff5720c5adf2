#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "heatbath/picture.hpp"

namespace heatbath {

/// Channels of a picture that are sampled together, one or all three, with what is known of each
/// value before any sampling.
class PhotoView {
 public:
  /// `mask` is empty, or not zero for each missing pixel.
  PhotoView(const Picture& picture, int first_channel, int channels,
            const std::vector<std::uint8_t>& mask)
      : picture_(picture), first_channel_(first_channel), channels_(channels), mask_(mask) {}

  /// A view of just the pixels whose entry in `regions` is `own`. The others count as missing.
  [[nodiscard]] PhotoView confined_to(std::vector<std::uint8_t> regions, std::uint8_t own) const {
    for (std::size_t i = 0; i < regions.size(); ++i) {
      const bool is_masked = !mask_.empty() && mask_[i] != 0;
      regions[i] = regions[i] == own ? static_cast<std::uint8_t>(is_masked) : kOutside;
    }
    PhotoView view = *this;
    view.own_mask_ = std::make_shared<const std::vector<std::uint8_t>>(std::move(regions));
    view.mask_ = *view.own_mask_;
    return view;
  }

  /// Such a pixel's result comes from another view.
  [[nodiscard]] bool is_outside(int x, int y) const {
    return own_mask_ && mask_[pixel(x, y)] == kOutside;
  }

  [[nodiscard]] const Picture& picture() const { return picture_; }
  [[nodiscard]] int width() const { return picture_.width; }
  [[nodiscard]] int height() const { return picture_.height; }
  [[nodiscard]] int first_channel() const { return first_channel_; }
  [[nodiscard]] int channels() const { return channels_; }

  /// So small that single pixels may be the design.
  [[nodiscard]] bool is_icon() const { return picture_.pixels() < kIconPixels; }

  /// In the picture's values.
  [[nodiscard]] std::int64_t index(int x, int y, int channel) const {
    return picture_.index(x, y, first_channel_ + channel);
  }

  /// NaN if it is missing.
  [[nodiscard]] float at(int x, int y, int channel) const {
    return !mask_.empty() && mask_[pixel(x, y)] != 0 ? NAN : picture_.values[index(x, y, channel)];
  }

  /// A held pixel is one that the noise has plainly not touched, and it stays as it is.
  [[nodiscard]] bool is_held(int x, int y) const { return has(x, y, kHeld); }
  void hold(int x, int y) { mark(x, y, kHeld); }

  /// A suspect value looks like an impulse.
  [[nodiscard]] bool is_suspect(int x, int y, int channel) const { return has(x, y, 1 << channel); }
  void suspect(int x, int y, int channel) { mark(x, y, 1 << channel); }

  [[nodiscard]] bool has_marks() const { return !marks_.empty(); }

  /// Calls `visit(x, y, channel, value)` for every value that is not missing, or for those in every
  /// so many rows and columns.
  template <class Visit>
  void for_each_value(const Visit& visit, int step = 1) const {
    step |= 1;  // An even step would see just one field of an interlaced picture.
    for (int y = 0; y < height(); y += step) {
      for (int x = 0; x < width(); x += step) visit_pixel(visit, x, y);
    }
  }

  /// Like for_each_value(), but it may skip a value unless `matters(left, value, right)`, which is
  /// given the stored values along the row, masked or not. With no branch in that test, a pass in
  /// which little matters runs at the speed of memory.
  template <class Matters, class Visit>
  void sift_values(const Matters& matters, const Visit& visit, int row_step = 1) const {
    for (int y = row_step - 1; y < height(); y += row_step) {
      for (int left = 0; left < width(); left += kRun) {
        if (left > 0 && left + kRun < width() && !any_in_run(matters, left, y)) continue;
        for (int x = left; x < std::min(left + kRun, width()); ++x) visit_pixel(visit, x, y);
      }
    }
  }

  [[nodiscard]] bool has_gaps() const {
    const auto is_masked = [](std::uint8_t mark) { return mark != 0; };
    const auto is_nan = [](float value) { return std::isnan(value); };
    return std::ranges::any_of(mask_, is_masked) ||
           (picture_.depth == Depth::float32 && std::ranges::any_of(picture_.values, is_nan));
  }

  /// The step that leaves at most about so many pixels.
  [[nodiscard]] int step_for(double pixels) const {
    return 1 + static_cast<int>(std::sqrt(static_cast<double>(picture_.pixels()) / pixels));
  }

 private:
  static constexpr int kHeld = 8;
  static constexpr std::uint8_t kOutside = 2;  ///< In a mask of the view's own.
  static constexpr int kIconPixels = 48 * 48;
  static constexpr int kRun = 16;  ///< Pixels that are sifted at once.

  template <class Visit>
  void visit_pixel(const Visit& visit, int x, int y) const {
    for (int channel = 0; channel < channels_; ++channel) {
      if (const float value = at(x, y, channel); !std::isnan(value)) visit(x, y, channel, value);
    }
  }

  template <class Matters>
  [[nodiscard]] bool any_in_run(const Matters& matters, int left, int y) const {
    const std::ptrdiff_t stride = picture_.channels;
    const float* values = &picture_.values[picture_.index(left, y)];
    int count = 0;
    for (int part = 0; part < stride; ++part, values += kRun) {
      for (std::ptrdiff_t i = 0; i < kRun; ++i) {
        count += matters(values[i - stride], values[i], values[i + stride]) ? 1 : 0;
      }
    }
    return count > 0;
  }

  [[nodiscard]] std::int64_t pixel(int x, int y) const { return std::int64_t{y} * width() + x; }
  [[nodiscard]] bool has(int x, int y, int bit) const {
    return !marks_.empty() && (marks_[pixel(x, y)] & bit) != 0;
  }
  void mark(int x, int y, int bit) {
    if (marks_.empty()) marks_.resize(picture_.pixels());
    marks_[pixel(x, y)] |= bit;
  }

  const Picture& picture_;
  int first_channel_;
  int channels_;
  std::span<const std::uint8_t> mask_;
  std::shared_ptr<const std::vector<std::uint8_t>> own_mask_;
  std::vector<std::uint8_t> marks_;  ///< Empty until a pixel has one.
};

}  // namespace heatbath
