#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.hpp"
#include "heatbath/run.hpp"

namespace heatbath::cli {

using Json = nlohmann::ordered_json;

/// What a command tells the user, gathered in both forms: JSON fields and the lines of a summary.
class Report {
 public:
  Json& operator[](const char* field) { return fields_[field]; }

  /// Adds a field that is JSON already, and is not among fields(). As a tree, millions of numbers
  /// would take longer than the work, and most of the memory.
  void add_written(std::string_view field, std::string_view json);

  void line(std::string_view label, std::string_view text);

  [[nodiscard]] const Json& fields() const { return fields_; }

  /// Adds another report's fields, and for append() its lines too.
  void append_fields(const Report& other);
  void append(const Report& other);

  /// Adds the chains, the sweeps and their rate.
  void add_effort(const RunReport& run, double updates_per_ns);

  /// Adds the seed, the device, the time, and whether the run was cut short or resumed.
  void add_run(const RunReport& run);
  [[nodiscard]] bool is_interrupted() const { return is_interrupted_; }

  /// The summary so far as a page's table, under this heading for its second column.
  [[nodiscard]] std::vector<std::vector<std::string>> table(std::string_view heading) const;

  /// Prints one of the two forms on standard output.
  void print(bool json) const;

 private:
  Json fields_ = Json::object();
  std::string written_;  ///< Each field after a comma.
  std::vector<std::vector<std::string>> lines_;
  bool is_interrupted_ = false;
};

/// What follows a run's time, with its comma. It is empty for one that finished.
const char* remark_on(Ending ending);

/// One line on standard output, with any `written` fields last. Bytes of a string that are not
/// UTF-8 become U+FFFD.
void print_json(const Json& json, std::string_view written = {});

/// One line on standard error, where it reaches the user under --json too.
void warn(std::string_view message);

/// Says that the result is partial, and returns the status for that.
Status warn_of_interruption();

}  // namespace heatbath::cli
