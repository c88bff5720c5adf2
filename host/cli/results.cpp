#include "cli/results.hpp"

#include "cli/estimates.hpp"
#include "cli/progress.hpp"

namespace heatbath::cli {

void Results::add_file(const char* field, const std::filesystem::path& path, std::string bytes) {
  files_.push_back({path, std::move(bytes)});
  (*this)[field] = path.string();
  line(field, path.string());
}

void Results::add_page(const std::filesystem::path& path, Page page, const RunReport& run) {
  for (const std::string& doubt : doubts_) page.warning(doubt);
  page.paragraph(text_of(run));
  add_file("report", path, page.html());
}

void Results::write() const {
  if (is_interrupted()) throw Interrupted();
  defer_interrupts();
  write_files(files_);
}

void Results::write_and_print(bool json) const {
  for (const FileContents& file : files_) {
    if (is_interrupted() && same_file(file.path, fields().value("input", ""))) throw Interrupted();
  }
  defer_interrupts();
  write_files(files_);
  print(json);
  for (const std::string& note : notes_) warn(note);
}

Status Results::deliver(bool json) {
  (*this)["converged"] = doubts_.empty();
  write_and_print(json);
  if (is_interrupted()) return warn_of_interruption();
  for (const std::string& doubt : doubts_) warn(doubt);
  return doubts_.empty() ? Status::done : Status::not_converged;
}

}  // namespace heatbath::cli
