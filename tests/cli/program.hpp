#pragma once

#include <sys/types.h>

#include <cstdio>
#include <nlohmann/json.hpp>
#include <string>

#include "scratch.hpp"

namespace heatbath::test {

struct Outcome {
  int status = -1;  ///< -1 if a signal killed the program.
  std::string out;
  std::string err;

  /// Throws unless standard output is exactly one JSON value.
  [[nodiscard]] nlohmann::json json() const { return nlohmann::json::parse(out); }
};

/// The real program, started from a shell in the current folder with any GPU hidden.
class Process {
 public:
  /// `prelude` is shell code to run first.
  explicit Process(const std::string& arguments, const std::string& prelude = "");

  void send(int signal) const;
  Outcome wait();

 private:
  std::FILE* out_ = std::tmpfile();
  std::FILE* err_ = std::tmpfile();
  pid_t id_;
};

Outcome run(const std::string& arguments, const std::string& prelude = "");

/// Expects this status, one line with `words` in it, nothing on standard output, and no new file.
void expect_failure(int status, const std::string& arguments, const std::string& words,
                    const std::string& prelude = "");

}  // namespace heatbath::test
