#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "cli/report.hpp"
#include "heatbath/image.hpp"

namespace heatbath::cli {

/// Throws InputError unless the file's pages have the shapes of those of `noisy`.
std::vector<Image> read_reference(const std::filesystem::path& path, std::span<const Image> noisy);

/// How near a picture is to the clean one.
struct Score {
  double psnr;
  std::optional<double> wrong_share;  ///< Of labels.
};

Score score_of(const Picture& picture, const Picture& clean, bool of_labels);

void add_scores(Report& report, const Score& before, const Score& after);

}  // namespace heatbath::cli
