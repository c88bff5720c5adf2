#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdio>
#include <memory>
#include <system_error>

#include "heatbath/error.hpp"
#include "heatbath/image.hpp"
#include "host/checkpoint/staged_file.hpp"

namespace heatbath {

namespace fs = std::filesystem;

std::string extension_of(const fs::path& path) {
  std::string extension = path.extension();
  std::ranges::transform(extension, extension.begin(),
                         [](unsigned char letter) { return std::tolower(letter); });
  return extension;
}

std::string read_file(const fs::path& path) {
  const File file(std::fopen(path.c_str(), "rb"));
  std::string bytes;
  // A pipe has no size, so the size is only a hint.
  if (struct stat status{};
      file && fstat(fileno(file.get()), &status) == 0 && S_ISREG(status.st_mode)) {
    bytes.reserve(status.st_size);
  }
  std::array<char, 1 << 16> block{};
  while (file && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
  }
  if (!file || std::ferror(file.get()) != 0) {
    const std::string reason = last_error();
    throw InputError(fmt::format("cannot read '{}': {}", path.string(), reason));
  }
  return bytes;
}

bool same_file(const fs::path& first, const fs::path& second) {
  std::error_code ignored;
  const fs::path one = destination_of(first);
  const fs::path other = destination_of(second);
  return fs::equivalent(one, other, ignored) ||
         (one.filename() == other.filename() &&
          fs::equivalent(one.parent_path() / ".", other.parent_path() / ".", ignored));
}

void check_writable(const fs::path& path) { const StagedFile trial(path); }

void write_files(std::span<const FileContents> files) {
  std::vector<std::shared_ptr<StagedFile>> all;
  for (const auto& [path, bytes, staged] : files) {
    StagedFile& file = *all.emplace_back(staged ? staged : std::make_shared<StagedFile>(path));
    file.write(bytes);
    file.sync();
  }
  for (const auto& file : all) file->commit();
}

}  // namespace heatbath
