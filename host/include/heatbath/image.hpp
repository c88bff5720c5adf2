#pragma once

// Picture files: the target heatbath::image. docs/pictures.md lists the formats.

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "heatbath/error.hpp"
#include "heatbath/metadata.hpp"
#include "heatbath/picture.hpp"

namespace heatbath {

/// What a picture file, or one page of it, holds. To write a result as its input was written,
/// replace `picture` and keep the rest.
struct Image {
  Picture picture;
  std::vector<float> alpha;  ///< One value a pixel in the picture's units; empty if there is none.
  Metadata metadata;
  Storage storage;
  std::vector<std::string> notes;  ///< A line for each thing that reading converted or left out.
};

/// Decodes a PNG, JPEG, TIFF, WebP, BMP, PNM or NumPy file, turned the way a viewer shows it.
/// Throws InputError unless the bytes are whole. Only a TIFF or an array has more than one page.
///
/// OpenCV prints its complaints and cannot be told not to, so the process's standard error is muted
/// while it reads or writes WebP, BMP or PNM.
std::vector<Image> decode_pages(std::string_view bytes);

/// The same, but throws InputError for several pages.
Image decode_image(std::string_view bytes);

// These read and decode a file. An InputError names it.
std::vector<Image> read_pages(const std::filesystem::path& path);
Image read_image(const std::filesystem::path& path);

struct EncodedImage {
  std::string bytes;
  std::vector<std::string> notes;  ///< The pages' own, and one for each conversion for the format.
};

/// Whether the extension of `path` names a format that can be written.
bool has_image_extension(const std::filesystem::path& path);

/// Throws InputError unless the extension of `path` names a format that can take this picture.
void check_image_format(const std::filesystem::path& path, const Picture& picture);

/// Throws InputError unless it names one with room for so many pages of these shapes.
void check_pages_fit(const std::filesystem::path& path, std::span<const Image> pages);

// These encode in the format that the extension of `path` names, without touching the file.
EncodedImage encode_pages(const std::filesystem::path& path, std::span<const Image> pages);
EncodedImage encode_image(const std::filesystem::path& path, const Image& image);

/// Encodes and writes one file, and returns the notes.
std::vector<std::string> write_image(const std::filesystem::path& path, const Image& image);

/// `picture` with the channels and in the units of `like`, not rounded, so the two can be compared.
Picture conform(const Picture& picture, const Picture& like);

/// A picture that was encoded from `original` and decoded, in the original's channels and units.
Picture unconvert(const Picture& written, const Picture& original);

/// Averaged down, if need be, until no side is longer than this.
Picture shrink(const Picture& picture, int longest_side);

/// Cut down about its centre, if need be, until no side is longer than this.
Picture middle_of(const Picture& picture, int longest_side);

/// The least and the greatest of the finite values; 0 and 0 if there are none.
std::pair<float, float> finite_range(const std::vector<float>& values);

/// The extension of `path` in lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

/// The bytes of a file. Throws InputError if it cannot be read.
std::string read_file(const std::filesystem::path& path);

/// What `decode` makes of a file's bytes. Its InputError gains the file's name.
auto decode_file(const std::filesystem::path& path, const auto& decode) {
  const std::string bytes = read_file(path);
  try {
    return decode(bytes);
  } catch (const InputError& error) {
    throw InputError("cannot read '" + path.string() + "': " + error.what());
  }
}

/// Whether two paths lead to one file, which need not exist yet.
bool same_file(const std::filesystem::path& first, const std::filesystem::path& second);

/// Throws InputError if `path` cannot be written. Call it before long work.
void check_writable(const std::filesystem::path& path);

class StagedFile;

struct FileContents {
  std::filesystem::path path;
  std::string bytes;

  /// In place of `bytes`: a temporary that holds them already, from NpyWriter::finish().
  std::shared_ptr<StagedFile> staged = nullptr;
};

/// Writes each file to a temporary beside it, and renames them only when all are on the disk. A
/// file that exists keeps its permissions; a symbolic link stays, and its target is replaced.
/// Throws InputError for a path that cannot be written, and Error if the disk fails or is full.
void write_files(std::span<const FileContents> files);

}  // namespace heatbath
