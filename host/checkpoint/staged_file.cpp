#include "host/checkpoint/staged_file.hpp"

#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <system_error>

#include "heatbath/error.hpp"

namespace heatbath {

namespace fs = std::filesystem;

std::string last_error() { return std::generic_category().message(errno); }

fs::path destination_of(fs::path path) {
  // The system's own limit; it reports a loop when the path is used.
  constexpr int kMostLinks = 40;
  std::error_code ignored;
  for (int links = 0; links < kMostLinks && fs::is_symlink(path, ignored); ++links) {
    path = path.parent_path() / fs::read_symlink(path, ignored);
  }
  return path;
}

StagedFile::StagedFile(const fs::path& path)
    : path_(path),
      destination_(destination_of(path)),
      folder_(destination_.parent_path() / "."),
      prefix_(".heatbath-" + std::to_string(fs::hash_value(destination_.filename())) + "-"),
      temporary_(folder_ / (prefix_ + std::to_string(std::random_device{}()) + ".tmp")) {
  struct stat old {};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (!exists && errno != ENOENT) refuse(last_error());
  if (exists && S_ISDIR(old.st_mode)) refuse("it is a folder");
  if (exists && !S_ISREG(old.st_mode)) refuse("it is not a regular file");
  // A rename would replace even a read-only file.
  if (exists && access(path.c_str(), W_OK) != 0) refuse(last_error());
  if (!destination_.has_filename()) refuse("it is not the name of a file");

  file_.reset(std::fopen(temporary_.c_str(), "wbx"));
  if (!file_) {
    const std::string reason = last_error();
    std::error_code ignored;
    refuse(fs::exists(folder_, ignored) ? "no file can be made in its folder: " + reason
                                        : "its folder does not exist");
  }
  // Tells remove_leftovers() that this one is in use, on disks that have locks.
  flock(fileno(file_.get()), LOCK_EX | LOCK_NB);
  if (exists) {
    // Either may fail harmlessly: only root gives files away, and some disks have no permissions.
    std::ignore = fchown(fileno(file_.get()), old.st_uid, old.st_gid);
    std::ignore = fchmod(fileno(file_.get()), old.st_mode & ACCESSPERMS);
  }
}

StagedFile::~StagedFile() {
  if (!committed_) unlink(temporary_.c_str());
}

void StagedFile::write(std::string_view bytes) {
  if (bytes.empty()) return;
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) {
    throw Error(message(last_error()));
  }
}

void StagedFile::sync() {
  if (std::fflush(file_.get()) != 0 || fsync(fileno(file_.get())) != 0) {
    throw Error(message(last_error()));
  }
}

void StagedFile::commit() {
  committed_ = std::rename(temporary_.c_str(), destination_.c_str()) == 0;
  if (!committed_) throw Error(message(last_error()));
  // The new name lasts once the folder is synced. Where that fails, a crash leaves the old file.
  if (const File folder{std::fopen(folder_.c_str(), "rb")}) fsync(fileno(folder.get()));
}

void StagedFile::remove_leftovers() const {
  std::error_code ignored;
  for (const fs::path& other : fs::directory_iterator(folder_, ignored)) {
    if (other == temporary_ || !other.filename().string().starts_with(prefix_)) continue;
    const File file(std::fopen(other.c_str(), "rb"));
    const bool is_in_use =
        file && flock(fileno(file.get()), LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (!is_in_use) fs::remove(other, ignored);
  }
}

std::string StagedFile::message(std::string_view reason) const {
  return "cannot write '" + path_.string() + "': " + std::string(reason);
}

void StagedFile::refuse(std::string_view reason) const { throw InputError(message(reason)); }

}  // namespace heatbath
