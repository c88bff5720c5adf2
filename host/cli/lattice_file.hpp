#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

#include "cli/paths.hpp"
#include "cli/results.hpp"
#include "heatbath/npy.hpp"

namespace heatbath::cli {

/// As check_output(), for a file of one value a site: .npy, or .png for two axes.
void check_lattice_file(const NamedPath& output, std::span<const std::int64_t> shape,
                        std::vector<NamedPath>& others);

/// A file of values for each site, which come in pieces. Those of a .npy go straight to the disk.
class LatticeFile {
 public:
  LatticeFile(const std::filesystem::path& path, const std::vector<std::int64_t>& shape);
  LatticeFile(const LatticeFile&) = delete;
  LatticeFile& operator=(const LatticeFile&) = delete;

  /// In a picture, spins are black or white and labels are levels of grey.
  template <NpyElement T>
  ArraySink<T> sink() {
    return [this](std::span<const T> values) {
      if (npy_) return npy_->write(values);
      for (const T value : values) {
        const bool is_spin = std::is_same_v<T, std::int8_t>;
        const float spins_level = value > 0 ? 255 : 0;
        levels_.push_back(is_spin ? spins_level : static_cast<float>(value));
      }
    };
  }

  /// Once the sink has had them all.
  void add_to(Results& results, const char* field);

 private:
  std::filesystem::path path_;
  std::vector<std::int64_t> shape_;
  std::optional<NpyWriter> npy_;
  std::vector<float> levels_;
};

}  // namespace heatbath::cli
