#pragma once

#include <vector>

#include "cli/page.hpp"
#include "heatbath/denoise.hpp"

namespace heatbath::cli {

/// Of a photo, by channel: the noise level against brightness, and a histogram of what was removed.
std::vector<Plot> noise_plots(const Picture& noisy, const Denoised& result);

}  // namespace heatbath::cli
