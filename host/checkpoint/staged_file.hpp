#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace heatbath {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

/// What errno stands for.
std::string last_error();

/// Where `path` leads, following links even to a file that does not exist yet.
std::filesystem::path destination_of(std::filesystem::path path);

/// A temporary beside its destination, which it either replaces or leaves no trace at.
class StagedFile {
 public:
  /// Throws InputError if the path cannot be written. The other members throw Error.
  explicit StagedFile(const std::filesystem::path& path);
  ~StagedFile();
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;

  void write(std::string_view bytes);

  /// Returns when all that was written is on the disk.
  void sync();

  /// After sync(): takes the destination's place.
  void commit();

  /// Removes the other temporaries for this destination, which killed processes have left.
  void remove_leftovers() const;

 private:
  [[nodiscard]] std::string message(std::string_view reason) const;
  [[noreturn]] void refuse(std::string_view reason) const;

  std::filesystem::path path_;
  std::filesystem::path destination_;
  std::filesystem::path folder_;
  std::string prefix_;  ///< Of the names of this destination's temporaries.
  std::filesystem::path temporary_;
  File file_;
  bool committed_ = false;
};

}  // namespace heatbath
