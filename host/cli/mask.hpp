#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

#include "heatbath/image.hpp"

namespace heatbath::cli {

/// 1 for each pixel that is missing.
using Mask = std::vector<std::uint8_t>;

/// A mask for each page of `noisy`, from a file with as many pages or with one for all. A pixel is
/// missing where the file is neither 0 nor transparent. Throws InputError if the shapes differ.
std::vector<Mask> read_masks(const std::filesystem::path& path, std::span<const Image> noisy);

/// Makes the missing pixels NaN.
void blank_out(Picture& picture, const Mask& mask);

}  // namespace heatbath::cli
