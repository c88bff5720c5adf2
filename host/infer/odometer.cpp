#include "host/infer/odometer.hpp"

#include <algorithm>

namespace heatbath {

namespace {

/// How many variables come before the last ones, of which there is at least one.
std::size_t count_slow(std::span<const int> variables, std::span<const int> cardinalities) {
  constexpr std::int64_t kMostStates = 512;
  std::size_t slow = variables.size() - 1;
  for (std::int64_t states = cardinalities[variables[slow]]; slow > 0; --slow) {
    states *= cardinalities[variables[slow - 1]];
    if (states > kMostStates) break;
  }
  return slow;
}

}  // namespace

Odometer::Odometer(std::span<const int> variables, std::span<const int> cardinalities,
                   Scopes scopes)
    : strides_(variables.size() * scopes.size()), places_(scopes.size()) {
  wheels_.reserve(variables.size());
  for (const int variable : variables) {
    wheels_.push_back({0, cardinalities[variable]});
    states_ *= cardinalities[variable];
  }
  for (std::size_t table = 0; table < scopes.size(); ++table) {
    std::ptrdiff_t stride = 1;
    for (std::size_t i = scopes[table].size(); i-- > 0; stride *= cardinalities[scopes[table][i]]) {
      const auto wheel = std::ranges::find(variables, scopes[table][i]) - variables.begin();
      if (wheel < std::ssize(variables)) strides_[wheel * scopes.size() + table] = stride;
    }
  }
}

Stretches::Stretches(std::span<const int> variables, std::span<const int> cardinalities,
                     Scopes scopes)
    : slow_variables_(count_slow(variables, cardinalities)),
      slow_(variables.first(slow_variables_), cardinalities, scopes) {
  Odometer fast(variables.subspan(slow_variables_), cardinalities, scopes);
  length_ = fast.states();
  offsets_.resize(scopes.size() * length_);
  for (std::size_t i = 0; i < length_; ++i, fast.advance()) {
    for (std::size_t table = 0; table < scopes.size(); ++table) {
      offsets_[table * length_ + i] = fast.place(table);
    }
  }
}

std::size_t place_in(std::span<const int> scope, std::span<const int> cardinalities,
                     std::span<const int> states) {
  std::size_t place = 0;
  for (const int v : scope) place = place * cardinalities[v] + states[v];
  return place;
}

}  // namespace heatbath
