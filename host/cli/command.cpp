#include "cli/command.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <new>
#include <optional>

#include "cli/progress.hpp"
#include "heatbath/error.hpp"

namespace heatbath::cli {
namespace {

template <typename Number>
std::optional<Number> parse_all(const std::string& text) {
  Number number{};
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  if (error != std::errc() || stop != end) return std::nullopt;
  return number;
}

/// Finite numbers between separators, or nothing if a part is not one.
template <typename Number>
std::optional<std::vector<Number>> parse_list(const std::string& text, const char* separators) {
  std::vector<Number> numbers;
  for (std::size_t first = 0; first <= text.size();) {
    const std::size_t end = std::min(text.find_first_of(separators, first), text.size());
    const auto number = parse_all<Number>(CLI::detail::trim_copy(text.substr(first, end - first)));
    if (!number || !std::isfinite(*number)) return std::nullopt;
    numbers.push_back(*number);
    first = end + 1;
  }
  return numbers;
}

auto naming_the_option(const std::string& name, std::function<void(const std::string&)> store) {
  return [name, store = std::move(store)](const std::string& text) {
    try {
      store(text);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{} {}", name, error.what()));
    }
  };
}

std::string usage_mistake(const CLI::App& program, const CLI::ParseError& error) {
  std::string command = program.get_name();
  for (const CLI::App* given : program.get_subcommands()) command += " " + given->get_name();
  // CLI11 would report what is missing first, which a mistyped word is the likelier cause of.
  std::vector<std::string> unknown = program.remaining(/*recurse=*/true);
  std::erase(unknown, "--");
  const std::string mistake =
      unknown.empty() ? error.what() : fmt::format("'{}' was not expected", unknown.front());
  return fmt::format("{}; see '{} --help'", mistake, command);
}

}  // namespace

Command::Command(const std::string& name, const std::string& description,
                 const std::string& example)
    : Command(std::make_shared<CLI::App>(description, name), std::make_shared<Status>()) {
  app_->footer("Example:\n  " + example);
}

Command::Command(std::shared_ptr<CLI::App> app, std::shared_ptr<Status> status)
    : app_(std::move(app)), status_(std::move(status)) {}

Command Command::subcommand(const std::string& name, const std::string& description,
                            const std::string& example) {
  Command command(name, description, example);
  app_->add_subcommand(command.app_);
  app_->require_subcommand(1);
  return {command.app_, status_};
}

void Command::version(const std::string& text) { app_->set_version_flag("--version", text); }

void Command::flag(const std::string& name, bool& target, const std::string& help) {
  app_->add_flag(name, target, help);
}

void Command::paths(const std::string& name, std::vector<std::filesystem::path>& target,
                    const std::string& help) {
  const auto store = [&target](const CLI::results_t& texts) {
    target.assign(texts.begin(), texts.end());
    return true;
  };
  app_->add_option(name, store, help)->type_name("PATH")->expected(0, -1)->allow_extra_args();
}

void Command::number(const std::string& name, double& target, const std::string& help) {
  option(name, "NUMBER", help, [&target](const std::string& text) {
    const auto list = parse_list<double>(text, "");
    if (!list) refuse(text, "a number");
    target = list->front();
  });
}

void Command::numbers(const std::string& name, std::vector<double>& target,
                      const std::string& help) {
  option(name, "NUMBER,...", help, [&target](const std::string& text) {
    const auto list = parse_list<double>(text, ",");
    if (!list) refuse(text, "a number, or numbers with commas between them");
    target = *list;
  });
}

void Command::shape(const std::string& name, std::vector<std::int64_t>& target,
                    const std::string& help) {
  option(name, "AxB", help, [&target](const std::string& text) {
    const auto list = parse_list<std::int64_t>(text, "xX");
    if (!list) refuse(text, "whole numbers with x between them, such as 64x64");
    target = *list;
  });
}

void Command::words(const std::string& name, std::vector<std::string>& target,
                    const std::string& help) {
  option(name, "NAME,...", help, [&target](const std::string& text) {
    target = CLI::detail::split(text, ',');
    for (std::string& word : target) {
      if (CLI::detail::trim(word).empty()) refuse(text, "names with commas between them");
    }
  });
}

void Command::indices(const std::string& name, std::vector<int>& target, const std::string& help) {
  option(name, "N,...", help, [&target](const std::string& text) { target = parse_indices(text); });
}

void Command::two_index_lists(const std::string& name, std::vector<std::vector<int>>& target,
                              const std::string& help) {
  const auto store = [&target](const std::string& text) { target.push_back(parse_indices(text)); };
  app_->add_option(name, CLI::callback_t(), help)
      ->type_name("N,... N,...")
      ->type_size(2)
      ->each(naming_the_option(name, store));
}

void Command::require(const std::string& name) { app_->get_option(name)->required(); }

void Command::option(const std::string& name, const std::string& value_name,
                     const std::string& help, std::function<void(const std::string&)> store) {
  app_->add_option_function<std::string>(name, naming_the_option(name, std::move(store)), help)
      ->type_name(value_name)
      ->required(!name.starts_with('-'));
}

std::filesystem::path Command::parse_path(const std::string& text) {
  if (text.empty()) refuse(text, "a path");
  return text;
}

std::vector<int> Command::parse_indices(const std::string& text) {
  const auto list = parse_list<int>(text, ",");
  if (!list || std::ranges::min(*list) < 0) refuse(text, "indices from 0 with commas between them");
  return *list;
}

std::uint64_t Command::parse_whole(const std::string& text, std::uint64_t least,
                                   std::uint64_t most) {
  const auto number = parse_all<std::uint64_t>(text);
  if (!number || *number < least || *number > most) {
    refuse(text, fmt::format("a whole number from {} to {}", least, most));
  }
  return *number;
}

void Command::refuse(const std::string& text, const std::string& expected) {
  throw InputError(fmt::format("must be {}, not '{}'", expected, text));
}

void Command::action(std::function<Status()> run) {
  app_->callback([status = status_, run = std::move(run)] { *status = run(); });
}

void Command::before_action(std::function<void(const std::string&)> check) {
  app_->parse_complete_callback([app = app_.get(), check = std::move(check)] {
    for (const CLI::App* given : app->get_subcommands()) check(given->get_name());
  });
}

int Command::main(int argc, const char* const* argv, const Complaint& complaint) {
  const auto complain = [&](Status status, std::string message) {
    // A file's name may hold a line break.
    std::ranges::replace_if(
        message, [](unsigned char letter) { return std::iscntrl(letter) != 0; }, '?');
    if (complaint) {
      complaint(status, message);
    } else {
      std::fprintf(stderr, "%s: %s\n", app_->get_name().c_str(), message.c_str());
    }
    return static_cast<int>(status);
  };
  try {
    app_->parse(argc, argv);
    if (std::fflush(stdout) != 0) throw Error("cannot write to standard output");
    return static_cast<int>(*status_);
  } catch (const CLI::Success& help_or_version) {
    return app_->exit(help_or_version);
  } catch (const CLI::ParseError& error) {
    return complain(Status::bad_input, usage_mistake(*app_, error));
  } catch (const Interrupted&) {
    return complain(Status::interrupted, "interrupted; nothing was written");
  } catch (const InputError& error) {
    return complain(Status::bad_input, error.what());
  } catch (const std::bad_alloc&) {
    return complain(Status::failed, "out of memory");
  } catch (const std::exception& error) {
    // Such as an elimination, which has no result so far.
    return complain(was_interrupted() ? Status::interrupted : Status::failed, error.what());
  }
}

}  // namespace heatbath::cli
