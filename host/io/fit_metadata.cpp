#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>

#include "bytes.hpp"
#include "format.hpp"

namespace heatbath::io {
namespace {

// A JPEG segment's 65,533 bytes, less the prefix of each.
constexpr std::size_t kLongestJpegExif = 65'527;
constexpr std::size_t kLongestJpegXmp = 65'504;

/// Whether a PNG's chunks, with no profile to overrule them, ask for other colours than sRGB's.
bool has_own_colours(const Metadata& metadata) {
  constexpr std::int64_t kUsualGamma = 45'455;  // 1 / 2.2, in units of 1e-5.
  constexpr std::int64_t kUsualGreenX = 30'000;
  constexpr std::int64_t kTolerance = 1000;
  const auto differs = [](std::string_view data, std::size_t at, std::int64_t usual) {
    return data.size() >= at + 4 && std::abs(number(data, at, 4, Endian::big) - usual) > kTolerance;
  };
  return metadata.colour_profile.empty() &&
         std::ranges::any_of(metadata.png_chunks, [&](const auto& chunk) {
           const auto& [type, data] = chunk;
           return (type == "gAMA" && differs(data, 0, kUsualGamma)) ||
                  (type == "cHRM" && differs(data, 16, kUsualGreenX)) ||
                  (type == "cICP" && !data.starts_with("\x01\x0d"));
         });
}

}  // namespace

Metadata fit_metadata(Metadata metadata, const Format& format, bool grey, Notes& notes) {
  std::vector<std::string_view> lost;
  if (format.codec != Codec::png && has_own_colours(metadata)) {
    lost.emplace_back("gamma or primaries");
  }
  const auto keep_if = [&](bool fits, std::string& block, std::string_view name) {
    if (fits || block.empty()) return;
    block.clear();
    lost.push_back(name);
  };
  const bool holds_blocks = format.codec != Codec::opencv;
  const auto has_room = [&](const std::string& block, std::size_t in_jpeg) {
    return holds_blocks && (format.codec != Codec::jpeg || block.size() <= in_jpeg);
  };
  std::string& profile = metadata.colour_profile;
  keep_if(holds_blocks && is_profile_for(profile, grey ? "GRAY" : "RGB "), profile,
          "colour profile");
  keep_if(has_room(metadata.exif, kLongestJpegExif) && format.codec != Codec::tiff, metadata.exif,
          "EXIF");
  keep_if(has_room(metadata.xmp, kLongestJpegXmp), metadata.xmp, "XMP");
  if (!lost.empty()) {
    notes.push_back(fmt::format("left out, as this {1} file cannot hold it: {0}",
                                fmt::join(lost, ", "), format.extension));
  }
  return metadata;
}

}  // namespace heatbath::io
