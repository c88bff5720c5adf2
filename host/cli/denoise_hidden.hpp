#pragma once

#include "cli/mask.hpp"
#include "heatbath/denoise.hpp"
#include "heatbath/image.hpp"

namespace heatbath::cli {

/// What lies under a cut-out's fully transparent pixels is no part of the picture, and need not
/// share its noise. It is left out of the run, and comes through as it is.
class HiddenPixels {
 public:
  /// `image` must outlive this.
  HiddenPixels(const Image& image, const DenoiseOptions& options);

  /// With the hidden pixels masked.
  [[nodiscard]] DenoiseOptions left_out_of(DenoiseOptions options) const;

  void put_back(Denoised& result) const;

 private:
  const Picture& picture_;
  Mask hidden_;  ///< Empty if nothing need be left out.
};

}  // namespace heatbath::cli
