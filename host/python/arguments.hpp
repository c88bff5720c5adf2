#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <concepts>
#include <initializer_list>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "heatbath/array.hpp"
#include "heatbath/error.hpp"
#include "heatbath/run.hpp"

namespace heatbath::python {

namespace nb = nanobind;

template <class Value>
using Choices = std::initializer_list<std::pair<const char*, Value>>;

/// What `make()` returns. Its InputError gains `prefix`.
auto naming(const std::string& prefix, const auto& make) {
  try {
    return make();
  } catch (const InputError& error) {
    throw InputError(prefix + error.what());
  }
}

/// Of an array from floats() in _inputs.py. The call's arguments keep them alive.
ArrayView view_of(nb::handle array);

/// Of a bytes object.
std::string_view text_of(nb::handle bytes);

/// A call's keyword arguments. Unlike nanobind's own conversions, its errors name the one at fault.
class Arguments {
 public:
  explicit Arguments(nb::kwargs given) : given_(std::move(given)) {}

  /// None if it was not given.
  nb::handle take(const char* name);

  /// These leave `target` as it is for None.
  template <class Value>
  void read(const char* name, Value& target) {
    if (const nb::handle value = take(name); !value.is_none()) convert(name, value, target);
  }

  template <class Value>
  void choose(const char* name, auto& target, Choices<Value> choices) {
    std::optional<std::string> word;
    read(name, word);
    if (!word) return;
    std::string known;
    for (const auto& [choice, value] : choices) {
      if (*word == choice) {
        target = value;
        return;
      }
      known += std::string(known.empty() ? "'" : ", '") + choice + "'";
    }
    throw InputError(std::string(name) + " must be one of " + known + ", not '" + *word + "'");
  }

  void read(Effort& effort, const char* sweeps = "sweeps");
  void read(RunOptions& run);

  /// Raises TypeError if one was given that nothing has taken.
  void refuse_others() const;

  [[noreturn]] static void refuse(const char* name, nb::handle value, const char* expected);

  static void convert(const char* name, nb::handle value, bool& target);
  static void convert(const char* name, nb::handle value, double& target);
  static void convert(const char* name, nb::handle value, std::string& target);

  template <std::integral Whole>
  static void convert(const char* name, nb::handle value, Whole& target) {
    if (nb::try_cast(index_of(name, value), target)) return;
    throw InputError(std::string(name) + " cannot be " + nb::str(value).c_str() +
                     "; it is outside " + std::to_string(std::numeric_limits<Whole>::min()) +
                     " to " + std::to_string(std::numeric_limits<Whole>::max()));
  }

  template <class Value>
  static void convert(const char* name, nb::handle value, std::optional<Value>& target) {
    convert(name, value, target.emplace());
  }

  /// A lone value is a list of one.
  template <class Value>
  static void convert(const char* name, nb::handle value, std::vector<Value>& target) {
    for (const nb::handle item : items_of(value)) convert(name, item, target.emplace_back());
  }

 private:
  static nb::object index_of(const char* name, nb::handle value);
  static nb::list items_of(nb::handle value);

  nb::kwargs given_;
  std::vector<const char*> taken_;
};

}  // namespace heatbath::python
