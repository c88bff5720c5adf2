#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <cstdio>
#include <list>
#include <memory>
#include <random>
#include <system_error>

#include "heatbath/error.hpp"
#include "heatbath/image.hpp"

namespace heatbath {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

std::string last_error() { return std::generic_category().message(errno); }

/// Where `path` leads, following links even to a file that does not exist yet.
fs::path destination_of(fs::path path) {
  constexpr int kMostLinks =
      40;  // The system's own limit; it reports a loop when the path is used.
  std::error_code ignored;
  for (int links = 0; links < kMostLinks && fs::is_symlink(path, ignored); ++links) {
    path = path.parent_path() / fs::read_symlink(path, ignored);
  }
  return path;
}

/// A temporary beside its destination, which it either replaces or leaves no trace at.
class StagedFile {
 public:
  explicit StagedFile(const fs::path& path) : path_(path), destination_(destination_of(path)) {
    struct stat old {};
    const bool exists = stat(path.c_str(), &old) == 0;
    if (!exists && errno != ENOENT) refuse(last_error());
    if (exists && S_ISDIR(old.st_mode)) refuse("it is a folder");
    if (exists && !S_ISREG(old.st_mode)) refuse("it is not a regular file");
    // A rename would replace even a read-only file.
    if (exists && access(path.c_str(), W_OK) != 0) refuse(last_error());
    if (!destination_.has_filename()) refuse("it is not the name of a file");

    const fs::path folder = destination_.parent_path();
    temporary_ = folder / fmt::format(".heatbath-{:08x}.tmp", std::random_device{}());
    file_.reset(std::fopen(temporary_.c_str(), "wbx"));
    if (!file_) {
      const std::string reason = last_error();
      std::error_code ignored;
      refuse(fs::exists(folder / ".", ignored) ? "no file can be made in its folder: " + reason
                                               : "its folder does not exist");
    }
    if (exists) {
      // Either may fail harmlessly: only root gives files away, and some disks have no permissions.
      std::ignore = fchown(fileno(file_.get()), old.st_uid, old.st_gid);
      std::ignore = fchmod(fileno(file_.get()), old.st_mode & ACCESSPERMS);
    }
  }

  ~StagedFile() {
    if (!committed_) unlink(temporary_.c_str());
  }

  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;

  void write(std::string_view bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size() ||
        std::fflush(file_.get()) != 0 || fsync(fileno(file_.get())) != 0) {
      throw Error(message(last_error()));
    }
  }

  void commit() {
    committed_ = std::rename(temporary_.c_str(), destination_.c_str()) == 0;
    if (!committed_) throw Error(message(last_error()));
  }

 private:
  [[nodiscard]] std::string message(std::string_view reason) const {
    return fmt::format("cannot write '{}': {}", path_.string(), reason);
  }

  [[noreturn]] void refuse(std::string_view reason) const { throw InputError(message(reason)); }

  fs::path path_;
  fs::path destination_;
  fs::path temporary_;
  File file_;
  bool committed_ = false;
};

}  // namespace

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
  std::list<StagedFile> staged;
  for (const auto& [path, bytes] : files) staged.emplace_back(path).write(bytes);
  for (StagedFile& file : staged) file.commit();
}

}  // namespace heatbath
