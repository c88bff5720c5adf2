#include <fmt/format.h>

#include <algorithm>
#include <cstdint>

#include "cli/page/figures.hpp"
#include "cli/page/markup.hpp"

namespace heatbath::cli {
namespace {

constexpr std::size_t kWidthAt = 16;
constexpr std::size_t kHeightAt = 20;

/// A larger picture may be shown reduced, where crisp pixels would alias.
constexpr std::uint32_t kLargestCrispSide = 400;

std::uint32_t side(std::string_view png_bytes, std::size_t at) {
  std::uint32_t pixels = 0;
  for (const unsigned char byte : png_bytes.substr(std::min(at, png_bytes.size()), 4)) {
    pixels = pixels << 8 | byte;
  }
  return std::max(pixels, 1U);
}

}  // namespace

std::string picture_figure(std::string_view png_bytes, std::string_view caption) {
  const std::uint32_t width = side(png_bytes, kWidthAt);
  const std::uint32_t height = side(png_bytes, kHeightAt);
  return fmt::format(
      "<figure><figcaption>{0}</figcaption>"
      R"(<img alt="{0}" style="--aspect:{1:.4f}{2}" src="data:image/png;base64,{3}">)"
      "</figure>\n",
      escape(caption), static_cast<double>(width) / height,
      std::min(width, height) <= kLargestCrispSide ? ";image-rendering:pixelated" : "",
      base64(png_bytes));
}

}  // namespace heatbath::cli
