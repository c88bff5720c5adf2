#include "cli/mask.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace heatbath::cli {

std::vector<Mask> read_masks(const std::filesystem::path& path, std::span<const Image> noisy) {
  const std::vector<Image> pages = read_pages(path);
  if (pages.size() != 1 && pages.size() != noisy.size()) {
    throw InputError(fmt::format("the mask '{}' has {} pages, but the input has {}", path.string(),
                                 pages.size(), noisy.size()));
  }
  std::vector<Mask> masks;
  for (const Image& input : noisy) {
    const Image& page = pages[masks.size() % pages.size()];
    const Picture& marks = page.picture;
    if (marks.width != input.picture.width || marks.height != input.picture.height) {
      throw InputError(fmt::format("the mask '{}' is {} x {}, but the input is {} x {}",
                                   path.string(), marks.width, marks.height, input.picture.width,
                                   input.picture.height));
    }
    Mask& mask = masks.emplace_back(marks.pixels());
    for (std::size_t i = 0; i < marks.values.size(); ++i) {
      const std::size_t pixel = i / marks.channels;
      if (marks.values[i] != 0 && (page.alpha.empty() || page.alpha[pixel] != 0)) mask[pixel] = 1;
    }
    const bool has_strokes =
        !page.alpha.empty() && std::ranges::min(page.alpha) < std::ranges::max(page.alpha);
    if (has_strokes && std::ranges::max(mask) == 0) {
      throw InputError(fmt::format(
          "the mask '{}' is black on transparent; mark what is missing in white", path.string()));
    }
  }
  return masks;
}

void blank_out(Picture& picture, const Mask& mask) {
  for (std::size_t pixel = 0; pixel < mask.size(); ++pixel) {
    if (mask[pixel] != 0)
      std::fill_n(&picture.values[pixel * picture.channels], picture.channels, NAN);
  }
}

}  // namespace heatbath::cli
