#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "arguments.hpp"
#include "gil.hpp"
#include "heatbath/estimate.hpp"

namespace heatbath::python {

using nb::literals::operator""_a;

using Shape = std::vector<std::int64_t>;

/// Something callable from a Python module.
inline auto imported(const char* module, const char* name) {
  return [=]<class... Given>(Given&&... given) {
    return surviving_shutdown(
        [&] { return nb::module_::import_(module).attr(name)(std::forward<Given>(given)...); });
  };
}

inline auto result_class(const char* name) { return imported("heatbath._results", name); }

/// A row-major array on memory that `owner`, if any, keeps alive.
template <class Value>
nb::object array_on(Value* values, const Shape& shape, nb::handle owner) {
  const std::vector<std::size_t> lengths(shape.begin(), shape.end());
  return nb::ndarray<nb::numpy, Value>(values, lengths.size(), lengths.data(), owner)
      .cast(nb::rv_policy::reference);
}

/// An array that takes over the values with no copy.
template <class Value>
nb::object array_of(std::vector<Value>&& values, const Shape& shape) {
  auto kept = std::make_unique<std::vector<Value>>(std::move(values));
  const nb::capsule owner(
      kept.get(), [](void* owned) noexcept { delete static_cast<std::vector<Value>*>(owned); });
  return array_on(kept.release()->data(), shape, owner);
}

template <class Value>
nb::object array_if_any(std::vector<Value>&& values, const Shape& shape) {
  return values.empty() ? nb::none() : array_of(std::move(values), shape);
}

template <class Value>
const char* name_of(Value value, Choices<Value> choices) {
  return std::ranges::find(choices, value, &std::pair<const char*, Value>::second)->first;
}

inline nb::object object_of(const Estimate& estimate) {
  return result_class("Estimate")(estimate.mean, estimate.error, estimate.ess, estimate.rhat);
}

inline nb::object object_of(const RunReport& run) {
  const char* ending = name_of<Ending>(run.ending, {{"finished", Ending::finished},
                                                    {"time_limit", Ending::time_limit},
                                                    {"cancelled", Ending::cancelled}});
  return result_class("Run")("seed"_a = run.seed, "device"_a = run.device,
                             "hardware"_a = run.hardware, "seconds"_a = run.seconds,
                             "chains"_a = run.chains, "warmup"_a = run.warmup,
                             "sweeps"_a = run.sweeps, "ending"_a = ending,
                             "resumed"_a = run.resumed, "resumable"_a = run.resumable);
}

}  // namespace heatbath::python
