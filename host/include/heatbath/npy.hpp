#pragma once

// NumPy's .npy files: part of the target heatbath::image.

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "heatbath/array.hpp"
#include "heatbath/image.hpp"

namespace heatbath {

/// What a NumPy file holds, in the file's own order.
struct NpyArray {
  /// Floats if a float holds every value of the file's type, and otherwise the nearest doubles.
  std::variant<std::vector<float>, std::vector<double>> values;
  std::vector<std::int64_t> shape;  ///< Empty for a single number.
  bool column_major = false;

  [[nodiscard]] ArrayView view() const;
};

/// Decodes versions 1 to 3 of the format. Throws InputError unless the bytes are one whole array
/// of floats, integers or booleans.
///
/// A file does not say how its long doubles are laid out, so they are read only on x86, as x86's.
NpyArray decode_npy(std::string_view bytes);

/// Reads and decodes a file. An InputError names it.
NpyArray read_npy(const std::filesystem::path& path);

/// A file's array, and whatever holds its values.
struct OpenNpy {
  ArrayView view;
  std::shared_ptr<const void> holder;
};

enum class NpyAccess { read, map };

/// As read_npy(). With `map`, floats, doubles and unsigned 8 or 16 bits stay in the file, so they
/// take memory only as they are used and once a machine. It must not change while they are.
OpenNpy open_npy(const std::filesystem::path& path, NpyAccess access);

template <class T>
concept NpyElement = std::same_as<T, std::int8_t> || std::same_as<T, std::uint8_t> ||
    std::same_as<T, std::int32_t> || std::same_as<T, float> || std::same_as<T, double>;

/// A NumPy file, from values in row-major order. Throws InputError unless they fill the shape.
template <NpyElement T>
std::string encode_npy(std::span<const T> values, std::span<const std::int64_t> shape);

template <NpyElement T>
std::string encode_npy(const std::vector<T>& values, std::span<const std::int64_t> shape) {
  return encode_npy(std::span(values), shape);
}

/// A NumPy file that is written in pieces, and whole or not at all.
class NpyWriter {
 public:
  NpyWriter(std::filesystem::path path, std::vector<std::int64_t> shape);
  NpyWriter(const NpyWriter&) = delete;
  NpyWriter& operator=(const NpyWriter&) = delete;

  /// The next values in row-major order, all of one type, which go to a temporary. Throws as
  /// write_files() does.
  template <NpyElement T>
  void write(std::span<const T> values);

  /// The file, for write_files() to name along with others. Throws InputError unless the values
  /// have filled the shape.
  [[nodiscard]] FileContents finish();

  /// Finishes it, and gives it its name.
  void commit();

 private:
  std::filesystem::path path_;
  std::vector<std::int64_t> shape_;
  std::string header_;
  std::size_t written_ = 0;
  std::shared_ptr<StagedFile> file_;
};

}  // namespace heatbath
