#pragma once

// Picture files: the target heatbath::image. docs/cli.md lists the formats.

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "heatbath/picture.hpp"

namespace heatbath {

/// What a picture file holds.
struct Image {
  Picture picture;
  std::vector<float> alpha;  ///< One value a pixel in the picture's units; empty if there is none.
};

/// Decodes a PNG, JPEG, TIFF, WebP, BMP or PNM file, turned the way a viewer shows it. Throws
/// InputError unless the bytes are one whole picture.
///
/// The codecs print their complaints and cannot be told not to, so the process's standard error is
/// muted while one runs, here and in encode_image.
Image decode_image(std::string_view bytes);

/// Reads and decodes a file. An InputError names it.
Image read_image(const std::filesystem::path& path);

struct EncodedImage {
  std::string bytes;
  std::vector<std::string> notes;  ///< A line for each conversion that the format needed.
};

/// Throws InputError unless the extension of `path` names a format that can take this picture.
void check_image_format(const std::filesystem::path& path, const Picture& picture);

/// Encodes in the format that the extension of `path` names, without touching the file.
EncodedImage encode_image(const std::filesystem::path& path, const Image& image);

/// Encodes and writes one file, and returns the notes.
std::vector<std::string> write_image(const std::filesystem::path& path, const Image& image);

/// `picture` with the channels and in the units of `like`, not rounded, so the two can be compared.
Picture conform(const Picture& picture, const Picture& like);

/// The extension of `path` in lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

/// The bytes of a file. Throws InputError if it cannot be read.
std::string read_file(const std::filesystem::path& path);

/// Whether two paths lead to one file, which need not exist yet.
bool same_file(const std::filesystem::path& first, const std::filesystem::path& second);

/// Throws InputError if `path` cannot be written. Call it before long work.
void check_writable(const std::filesystem::path& path);

struct FileContents {
  std::filesystem::path path;
  std::string bytes;
};

/// Writes each file to a temporary beside it, and renames them only when all are on the disk. A
/// file that exists keeps its permissions; a symbolic link stays, and its target is replaced.
/// Throws InputError for a path that cannot be written, and Error if the disk fails or is full.
void write_files(std::span<const FileContents> files);

}  // namespace heatbath
