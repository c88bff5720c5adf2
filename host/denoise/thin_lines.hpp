#pragma once

#include <cstdint>
#include <vector>

namespace heatbath {

/// The pixels of a label map that link the parts of a line one pixel wide, which is too long for
/// noise to have drawn. `noise` is the chance that noise gives a pixel one particular label.
std::vector<std::int64_t> thin_line_pixels(const std::vector<std::uint8_t>& labels, int width,
                                           double noise);

}  // namespace heatbath
