#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "cli/page.hpp"
#include "cli/report.hpp"
#include "heatbath/image.hpp"

namespace heatbath::cli {

/// A command's report with its files and its doubts.
class Results : public Report {
 public:
  /// The report gives the path under the name `field`.
  void add_file(const char* field, FileContents file);
  void add_file(const char* field, const std::filesystem::path& path, std::string bytes) {
    add_file(field, {path, std::move(bytes)});
  }

  /// The file of --report. The doubts so far head the page, and the run is at its foot.
  void add_page(const std::filesystem::path& path, Page page, const RunReport& run);

  /// A reason to distrust the results, which makes the exit status 3, and what to do about it.
  void add_doubt(std::string reason, std::string advice = {}) {
    doubts_.push_back({std::move(reason), std::move(advice)});
  }

  /// The field `notes`: what the user should know of the files, though it is no cause for doubt.
  void add_notes(const std::vector<std::string>& notes) { (*this)["notes"] = notes_ = notes; }

  /// Each in a line. For a run that can be resumed, that is the only advice.
  [[nodiscard]] std::vector<std::string> doubts() const;
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

  /// Writes all of the files or none, and prints nothing. So nothing would mark the result of an
  /// interrupted run as partial, and for that it throws Interrupted.
  void write() const;

  /// Writes all of the files or none, and then prints the report. Throws Interrupted rather than
  /// replace the file in the field `input` with a partial result.
  void write_and_print(bool json) const;

  /// The same with `converged` in the report, and the doubts on standard error.
  [[nodiscard]] Status deliver(bool json);

 private:
  struct Doubt {
    std::string reason;
    std::string advice;
  };

  void write_all() const;

  std::vector<FileContents> files_;
  std::vector<Doubt> doubts_;
  std::vector<std::string> notes_;
};

}  // namespace heatbath::cli
