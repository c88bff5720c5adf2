#include "cli/results.hpp"

#include "cli/estimates.hpp"
#include "cli/progress.hpp"

namespace heatbath::cli {

void Results::add_file(const char* field, FileContents file) {
  (*this)[field] = file.path.string();
  line(field, file.path.string());
  files_.push_back(std::move(file));
}

std::vector<std::string> Results::doubts() const {
  const bool is_resumable = fields().value("resumable", false);
  std::vector<std::string> lines;
  for (const auto& [reason, advice] : doubts_) {
    lines.push_back(reason);
    if (is_resumable) {
      lines.back() += "; the run is saved, so give the same command again";
    } else if (!advice.empty()) {
      lines.back() += "; " + advice;
    }
  }
  return lines;
}

void Results::add_page(const std::filesystem::path& path, Page page, const RunReport& run) {
  for (const std::string& doubt : doubts()) page.warning(doubt);
  page.paragraph(text_of(run));
  add_file("report", path, page.html());
}

void Results::write_all() const {
  defer_interrupts();
  write_files(files_);
}

void Results::write() const {
  if (is_interrupted()) throw Interrupted();
  write_all();
}

void Results::write_and_print(bool json) const {
  for (const FileContents& file : files_) {
    if (is_interrupted() && same_file(file.path, fields().value("input", ""))) throw Interrupted();
  }
  write_all();
  print(json);
  for (const std::string& note : notes_) warn(note);
}

Status Results::deliver(bool json) {
  (*this)["converged"] = doubts_.empty();
  write_and_print(json);
  if (is_interrupted()) return warn_of_interruption();
  for (const std::string& doubt : doubts()) warn(doubt);
  return doubts_.empty() ? Status::done : Status::not_converged;
}

}  // namespace heatbath::cli
