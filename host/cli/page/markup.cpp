#include "cli/page/markup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

namespace heatbath::cli {
namespace {

/// The length of the character that starts `text`, or 0 if it cannot be shown.
std::size_t character_size(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const std::size_t size = std::countl_one(lead);
  if (size == 0) return (lead >= ' ' && lead <= '~') || lead == '\t' || lead == '\n' ? 1 : 0;
  if (size == 1 || size > 4 || size > text.size()) return 0;

  std::uint32_t code = lead & (0x7FU >> size);
  for (const unsigned char byte : text.substr(1, size - 1)) {
    if (byte >> 6 != 0b10) return 0;
    code = code << 6 | (byte & 0x3FU);
  }
  // Below these lie the overlong forms, and the controls U+0080 to U+009F.
  constexpr std::array<std::uint32_t, 3> kLeastCode = {0xA0, 0x800, 0x10000};
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  return code >= kLeastCode[size - 2] && code <= 0x10FFFF && !surrogate ? size : 0;
}

}  // namespace

std::string escape(std::string_view text) {
  constexpr std::string_view kSpecial = "&<>\"'";
  std::string escaped;
  while (!text.empty()) {
    const std::size_t size = character_size(text);
    if (size == 0) {
      escaped += "\uFFFD";
    } else if (kSpecial.find(text.front()) != std::string_view::npos) {
      escaped += fmt::format("&#{:d};", text.front());
    } else {
      escaped += text.substr(0, size);
    }
    text.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return escaped;
}

std::string base64(std::string_view bytes) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  text.reserve((bytes.size() + 2) / 3 * 4);
  for (std::size_t start = 0; start < bytes.size(); start += 3) {
    const std::string_view group = bytes.substr(start, 3);
    std::uint32_t bits = 0;
    for (const unsigned char byte : group) bits = bits << 8 | byte;
    bits <<= 8 * (3 - group.size());
    for (std::size_t digit = 0; digit < 4; ++digit) {
      text += digit <= group.size() ? kDigits[bits >> (18 - 6 * digit) & 63] : '=';
    }
  }
  return text;
}

}  // namespace heatbath::cli
