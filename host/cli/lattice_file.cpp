#include "cli/lattice_file.hpp"

#include <fmt/format.h>

#include <utility>

#include "heatbath/error.hpp"
#include "heatbath/image.hpp"

namespace heatbath::cli {
namespace {

Picture grey_picture(std::span<const std::int64_t> shape) {
  return {static_cast<int>(shape[1]), static_cast<int>(shape[0]), 1, Depth::uint8, {}};
}

}  // namespace

void check_lattice_file(const NamedPath& output, std::span<const std::int64_t> shape,
                        std::vector<NamedPath>& others) {
  check_output(output, {".npy", ".png"}, others);
  if (!output.path || extension_of(*output.path) != ".png") return;
  if (shape.size() != 2 ||
      static_cast<double>(shape[0]) * static_cast<double>(shape[1]) > kMaxPixels) {
    throw InputError(fmt::format(
        "{} can be a .png only for a lattice of two axes and up to 2^28 sites; use .npy",
        output.role));
  }
  check_image_format(*output.path, grey_picture(shape));
}

LatticeFile::LatticeFile(const std::filesystem::path& path, const std::vector<std::int64_t>& shape)
    : path_(path), shape_(shape) {
  if (extension_of(path) == ".npy") npy_.emplace(path, shape);
}

void LatticeFile::add_to(Results& results, const char* field) {
  if (npy_) return results.add_file(field, npy_->finish());
  Image image{grey_picture(shape_), {}};
  image.picture.values = std::move(levels_);
  results.add_file(field, path_, encode_image(path_, image).bytes);
}

}  // namespace heatbath::cli
