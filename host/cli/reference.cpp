#include "cli/reference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "heatbath/error.hpp"
#include "heatbath/image.hpp"
#include "heatbath/potts.hpp"

namespace heatbath::cli {
namespace {

std::string shape_of(const Picture& picture) {
  return fmt::format("{} x {} {}", picture.width, picture.height,
                     picture.channels == 1 ? "grey" : "colour");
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

Picture read_reference(const std::filesystem::path& path, const Picture& noisy) {
  Picture clean = read_image(path).picture;
  if (shape_of(clean) != shape_of(noisy)) {
    throw InputError(fmt::format("the reference '{}' is {}, but the input is {}", path.string(),
                                 shape_of(clean), shape_of(noisy)));
  }
  return clean;
}

void add_scores(Report& report, const Picture& clean, const Picture& noisy, const Denoised& result,
                std::string_view output_bytes) {
  const Picture before = conform(noisy, clean);
  // Going by way of the mean undoes exactly the scaling that the file's format needed.
  const Picture after = conform(conform(decode_image(output_bytes).picture, result.mean), clean);

  const double psnr_before = psnr(before, clean);
  const double psnr_after = psnr(after, clean);
  report["input_psnr"] = psnr_before;
  report["psnr"] = psnr_after;
  report.line("PSNR", fmt::format("{:.2f} dB, from {:.2f} dB", psnr_after, psnr_before));
  if (result.model == DenoiseModel::photo) return;

  const double wrong_before = share_wrong(before, clean);
  const double wrong_after = share_wrong(after, clean);
  report["input_wrong_share"] = wrong_before;
  report["wrong_share"] = wrong_after;
  report.line("wrong", fmt::format("{:.3f}% of pixels, from {:.3f}%", 100 * wrong_after,
                                   100 * wrong_before));
}

}  // namespace heatbath::cli
