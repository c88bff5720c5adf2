#pragma once

#include "heatbath/denoise.hpp"
#include "host/sampler/run.hpp"

namespace heatbath {

/// denoise(), on a back end of the caller's choice.
Denoised denoise(const Picture& given, const DenoiseOptions& options, BackendChoice choice);

// These take a checked picture, and leave `model` and `run` in the result to their caller.
Denoised denoise_photo(const Picture& noisy, const DenoiseOptions& options, Run& run);
Denoised denoise_binary(const Picture& noisy, const DenoiseOptions& options, Run& run);
Denoised denoise_labels(const Picture& noisy, const DenoiseOptions& options, Run& run);

bool has_at_most_two_colours(const Picture& picture);

}  // namespace heatbath
