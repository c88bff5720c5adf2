#pragma once

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <limits>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "heatbath/option_text.hpp"

namespace CLI {
class App;
}

namespace heatbath::cli {

enum class Status : int {
  done = 0,
  failed = 1,
  bad_input = 2,
  not_converged = 3,
  interrupted = 130,
};

/// A program or one of its commands. It keeps CLI11, which is slow to compile, in one file, and
/// reads numbers strictly, where CLI11 takes -1 for an unsigned and nan for a positive number.
///
/// A name without dashes is a required argument. Each target may be a value or a std::optional,
/// and must outlive main().
class Command {
 public:
  Command(const std::string& name, const std::string& description, const std::string& example);

  Command subcommand(const std::string& name, const std::string& description,
                     const std::string& example);

  void version(const std::string& text);
  void flag(const std::string& name, bool& target, const std::string& help);

  /// Any number of arguments, or none.
  void paths(const std::string& name, std::vector<std::filesystem::path>& target,
             const std::string& help);

  void path(const std::string& name, auto& target, const std::string& help) {
    option(name, "PATH", help, [&target](const std::string& text) { target = parse_path(text); });
  }

  template <std::integral Whole>
  void whole(const std::string& name, auto& target, Whole least, const std::string& help) {
    option(name, "N", help, [&target, least](const std::string& text) {
      target = static_cast<Whole>(parse_whole(text, least, std::numeric_limits<Whole>::max()));
    });
  }

  void positive(const std::string& name, auto& target, const std::string& help) {
    option(name, "NUMBER", help,
           [&target](const std::string& text) { target = parse_positive(text); });
  }

  /// Any finite number, a list of them with commas, and lengths such as 64x64.
  void number(const std::string& name, double& target, const std::string& help);
  void numbers(const std::string& name, std::vector<double>& target, const std::string& help);
  void shape(const std::string& name, std::vector<std::int64_t>& target, const std::string& help);

  /// A list with commas.
  void words(const std::string& name, std::vector<std::string>& target, const std::string& help);

  /// Indices from 0 with commas between them, and two such lists after one option.
  void indices(const std::string& name, std::vector<int>& target, const std::string& help);
  void two_index_lists(const std::string& name, std::vector<std::vector<int>>& target,
                       const std::string& help);

  /// Any other option. An InputError from `store` is put after the option's name.
  void option(const std::string& name, const std::string& value_name, const std::string& help,
              std::function<void(const std::string&)> store);

  /// Makes an option that has been added a required one.
  void require(const std::string& name);

  template <typename Value>
  void choice(const std::string& name, auto& target,
              const std::vector<std::pair<std::string, Value>>& choices, const std::string& help) {
    std::string names;
    for (const auto& known : choices) names += (names.empty() ? "" : "|") + known.first;
    option(name, names, help, [&target, choices, names](const std::string& text) {
      for (const auto& [word, value] : choices) {
        if (word != text) continue;
        target = value;
        return;
      }
      refuse(text, "one of " + names);
    });
  }

  /// What to do when this command is the one given.
  void action(std::function<Status()> run);

  /// Shows `check` the name of the command that is given, before its action. It may throw.
  void before_action(std::function<void(const std::string&)> check);

  /// Tells the user of a failure, in one line.
  using Complaint = std::function<void(Status, const std::string&)>;

  /// Parses the arguments, runs the action and returns the exit status. A failure becomes one line
  /// on standard error, unless there is a `complaint` to take it.
  int main(int argc, const char* const* argv, const Complaint& complaint = {});

 private:
  Command(std::shared_ptr<CLI::App> app, std::shared_ptr<Status> status);

  static std::filesystem::path parse_path(const std::string& text);
  static std::vector<int> parse_indices(const std::string& text);
  static std::uint64_t parse_whole(const std::string& text, std::uint64_t least,
                                   std::uint64_t most);
  [[noreturn]] static void refuse(const std::string& text, const std::string& expected);

  std::shared_ptr<CLI::App> app_;
  std::shared_ptr<Status> status_;  ///< Shared by a program and its commands.
};

}  // namespace heatbath::cli
