#include "cli/report.hpp"

#include <fmt/format.h>

#include <cstdio>

namespace heatbath::cli {

void Report::add_written(std::string_view field, std::string_view json) {
  written_.append(",\"").append(field).append("\":").append(json);
}

void Report::line(std::string_view label, std::string_view text) {
  lines_.push_back({std::string(label), std::string(text)});
}

void Report::append_fields(const Report& other) { fields_.update(other.fields_); }

void Report::append(const Report& other) {
  append_fields(other);
  lines_.insert(lines_.end(), other.lines_.begin(), other.lines_.end());
}

void Report::add_effort(const RunReport& run, double updates_per_ns) {
  fields_["chains"] = run.chains;
  fields_["warmup"] = run.warmup;
  fields_["sweeps"] = run.sweeps;
  fields_["updates_per_ns"] = updates_per_ns;
  line("sampling", fmt::format("{} x {} sweeps after {} of warm-up, at {:.3g} updates/ns",
                               run.chains, run.sweeps, run.warmup, updates_per_ns));
}

void Report::add_run(const RunReport& run) {
  is_interrupted_ = run.ending == Ending::cancelled;
  fields_["cut_short"] = run.ending != Ending::finished;
  fields_["interrupted"] = is_interrupted_;
  fields_["resumed"] = run.resumed;
  fields_["resumable"] = run.resumable;
  fields_["seed"] = run.seed;
  fields_["device"] = run.device;
  fields_["hardware"] = run.hardware;
  fields_["seconds"] = run.seconds;
  line("seed", std::to_string(run.seed));
  line("device", fmt::format("{} ({})", run.device, run.hardware));
  line("time", fmt::format("{:.2f} s{}{}", run.seconds, run.resumed ? " since the checkpoint" : "",
                           remark_on(run.ending)));
  if (run.resumable) line("checkpoint", "saved; the same command goes on from it");
}

std::vector<std::vector<std::string>> Report::table(std::string_view heading) const {
  std::vector<std::vector<std::string>> rows{{"", std::string(heading)}};
  rows.insert(rows.end(), lines_.begin(), lines_.end());
  return rows;
}

void Report::print(bool json) const {
  if (json) {
    print_json(fields_, written_);
  } else {
    for (const auto& line : lines_)
      std::fputs(fmt::format("{:<13}{}\n", line[0], line[1]).c_str(), stdout);
  }
}

const char* remark_on(Ending ending) {
  if (ending == Ending::cancelled) return ", interrupted: the result is partial";
  return ending == Ending::time_limit ? ", cut short by the limit" : "";
}

void print_json(const Json& json, std::string_view written) {
  std::string text = json.dump(-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
  std::puts(text.insert(text.size() - 1, written).c_str());
}

Status warn_of_interruption() {
  warn("interrupted; the result is of the sweeps so far");
  return Status::interrupted;
}

void warn(std::string_view message) {
  std::fputs(fmt::format("heatbath: {}\n", message).c_str(), stderr);
}

}  // namespace heatbath::cli
