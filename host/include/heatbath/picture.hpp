#pragma once

#include <cstdint>
#include <vector>

namespace heatbath {

/// How a picture's values were stored. Whole-number depths clip at their ends; floats do not.
enum class Depth { uint8, uint16, float32 };

/// The most pixels (width x height) that a picture may have.
inline constexpr std::int64_t kMaxPixels = std::int64_t{1} << 28;
inline constexpr int kMaxSide = 1 << 24;

/// Grey or colour values in the file's own units, row by row with the channels interleaved.
struct Picture {
  int width = 0;
  int height = 0;
  int channels = 1;  ///< 1 (grey) or 3 (red, green, blue)
  Depth depth = Depth::uint8;
  std::vector<float> values;

  [[nodiscard]] std::int64_t pixels() const { return std::int64_t{width} * height; }
  [[nodiscard]] std::int64_t index(int x, int y, int channel = 0) const {
    return (std::int64_t{y} * width + x) * channels + channel;
  }
  [[nodiscard]] float at(int x, int y, int channel = 0) const {
    return values[index(x, y, channel)];
  }
};

/// Peak signal-to-noise ratio in dB, infinite for equal pictures. The peak is the white level of
/// `reference`. Throws InputError if the shapes differ.
double psnr(const Picture& picture, const Picture& reference);

}  // namespace heatbath
