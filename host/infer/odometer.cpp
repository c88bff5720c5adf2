#include "host/infer/odometer.hpp"

#include <algorithm>

namespace heatbath {

Odometer::Odometer(std::span<const int> variables, std::span<const int> cardinalities,
                   const std::vector<std::span<const int>>& scopes)
    : places_(scopes.size()) {
  for (const int variable : variables) {
    wheels_.push_back({0, cardinalities[variable], {}});
    states_ *= cardinalities[variable];
  }
  for (std::size_t table = 0; table < scopes.size(); ++table) {
    std::ptrdiff_t stride = 1;
    for (std::size_t i = scopes[table].size(); i-- > 0; stride *= cardinalities[scopes[table][i]]) {
      const auto wheel = std::ranges::find(variables, scopes[table][i]) - variables.begin();
      if (wheel < std::ssize(variables)) wheels_[wheel].strides.emplace_back(table, stride);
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
