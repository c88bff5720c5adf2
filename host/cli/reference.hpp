#pragma once

#include <filesystem>

#include "cli/report.hpp"
#include "heatbath/denoise.hpp"

namespace heatbath::cli {

/// Throws InputError unless the file is a picture of the same shape as `noisy`.
Picture read_reference(const std::filesystem::path& path, const Picture& noisy);

/// Reports how near the input and the output file's bytes are to the clean picture.
void add_scores(Report& report, const Picture& clean, const Picture& noisy, const Denoised& result,
                std::string_view output_bytes);

}  // namespace heatbath::cli
