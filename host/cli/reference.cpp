#include "cli/reference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "heatbath/error.hpp"
#include "heatbath/potts.hpp"

namespace heatbath::cli {
namespace {

std::string shape_of(const Picture& picture) {
  return fmt::format("{} x {} {}", picture.width, picture.height,
                     picture.channels == 1 ? "grey" : "colour");
}

std::string length_of(std::span<const Image> pages) {
  return pages.size() == 1 ? "one picture" : fmt::format("{} pages", pages.size());
}

/// The share of pixels that are off by over half of the least gap between two of the reference's
/// colours. Asking for equality would count every pixel that a JPEG or a change of depth had
/// nudged.
double share_wrong(const Picture& picture, const Picture& clean) {
  const auto distance = [&](const Picture& from, std::int64_t pixel, std::int64_t clean_pixel) {
    float sum = 0;
    for (int c = 0; c < clean.channels; ++c) {
      sum += std::abs(from.values[pixel * clean.channels + c] -
                      clean.values[clean_pixel * clean.channels + c]);
    }
    return sum;
  };
  std::vector<std::int64_t> examples;
  float contrast = std::numeric_limits<float>::infinity();
  for (std::int64_t i = 0; i < clean.pixels() && examples.size() < kMaxLabels; ++i) {
    float nearest = std::numeric_limits<float>::infinity();
    for (const std::int64_t known : examples)
      nearest = std::min(nearest, distance(clean, i, known));
    if (nearest == 0) continue;
    examples.push_back(i);
    contrast = std::min(contrast, nearest);
  }
  if (examples.size() == 1) contrast = 0;
  std::int64_t wrong = 0;
  for (std::int64_t i = 0; i < clean.pixels(); ++i) {
    if (distance(picture, i, i) > contrast / 2) ++wrong;
  }
  return static_cast<double>(wrong) / static_cast<double>(clean.pixels());
}

}  // namespace

std::vector<Image> read_reference(const std::filesystem::path& path, std::span<const Image> noisy) {
  std::vector<Image> clean = read_pages(path);
  const auto require_same = [&](const std::string& its, const std::string& inputs) {
    if (its == inputs) return;
    throw InputError(
        fmt::format("the reference '{}' is {}, but the input is {}", path.string(), its, inputs));
  };
  require_same(length_of(clean), length_of(noisy));
  for (std::size_t page = 0; page < clean.size(); ++page) {
    require_same(shape_of(clean[page].picture), shape_of(noisy[page].picture));
  }
  return clean;
}

Score score_of(const Picture& picture, const Picture& clean, bool of_labels) {
  const Picture conformed = conform(picture, clean);
  return {psnr(conformed, clean),
          of_labels ? std::optional(share_wrong(conformed, clean)) : std::nullopt};
}

void add_scores(Report& report, const Score& before, const Score& after) {
  report["input_psnr"] = before.psnr;
  report["psnr"] = after.psnr;
  report.line("PSNR", fmt::format("{:.2f} dB, from {:.2f} dB", after.psnr, before.psnr));
  if (!after.wrong_share) return;
  report["input_wrong_share"] = *before.wrong_share;
  report["wrong_share"] = *after.wrong_share;
  report.line("wrong", fmt::format("{:.3f}% of pixels, from {:.3f}%", 100 * *after.wrong_share,
                                   100 * *before.wrong_share));
}

}  // namespace heatbath::cli
