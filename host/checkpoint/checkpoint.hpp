#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace heatbath {

class Archive;
class PieceReader;
class ProcessGroup;

/// What tells one run from another, and where the state of a run is. With no path it only
/// compares the facts among processes.
/// Its members throw InputError for a file that is damaged or of another run.
class Checkpoint {
 public:
  /// Shows each part of some state to an archive.
  using Description = std::function<void(const Archive&)>;

  /// Opens the file if there is one. Throws InputError if the path cannot be written. Every
  /// process reads the file and describes its state, but only the first one's archive is saved.
  Checkpoint(std::optional<std::string> path, ProcessGroup& processes);
  ~Checkpoint();

  explicit operator bool() const { return path_.has_value(); }
  [[nodiscard]] bool is_resumed() const { return reader_ != nullptr; }

  /// Whether there is a file or another process to compare facts with.
  [[nodiscard]] bool wants_facts() const;

  /// Throws InputError unless every process gives the same text.
  void agree(const std::string& name, const std::string& text) const;

  /// A fact of the run, on which the file and the other processes must agree.
  void require(const std::string& name, const std::string& text);
  void require(const std::string& name, std::span<const double> numbers);
  void require(const std::string& name, double number) { require(name, std::span(&number, 1)); }

  /// The same for many numbers, of which only a checksum is kept. `numbers` gives them to a sink.
  using Sink = std::function<void(double)>;
  void require_all(const std::string& name, const std::function<void(const Sink&)>& numbers);

  /// A fact that is not negative. Unless the user has given it, the file's value replaces it.
  template <std::integral Whole>
  void settle(const std::string& name, Whole& value, bool is_given = false) {
    if (!is_given) value = static_cast<Whole>(recall(name).value_or(value));
    require(name, std::to_string(value));
  }

  /// Throws InputError if the run has already gone beyond the sweeps that are now asked for.
  void require_no_more(std::int64_t made, std::int64_t asked, const char* unit = "sweeps") const;

  /// Every save from now on has this state. Returns whether the file had it, and it was loaded.
  bool keep(const std::string& name, Description state);

  /// Replaces the file. Throws Error if the disk fails or is full, and then leaves the old one.
  void save() const;

  /// The same InputError as for a damaged file.
  [[noreturn]] void refuse(const std::string& reason) const;

 private:
  [[nodiscard]] std::string stored(const std::string& name) const;
  [[nodiscard]] std::optional<std::uint64_t> recall(const std::string& name) const;

  std::optional<std::string> path_;
  ProcessGroup& processes_;
  std::unique_ptr<PieceReader> reader_;
  std::vector<std::pair<std::string, std::string>> facts_;
  std::vector<std::pair<std::string, Description>> states_;
};

}  // namespace heatbath
