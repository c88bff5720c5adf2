#pragma once

#include <numeric>

#include "heatbath/graph.hpp"

namespace heatbath {

/// For each variable, the scopes that hold it.
inline Lists<std::size_t> holders_of(const Lists<int>& scopes, int variables) {
  Lists<std::size_t> holders{.values = std::vector<std::size_t>(scopes.values.size()),
                             .starts = std::vector<std::size_t>(variables + 1)};
  for (const int variable : scopes.values) ++holders.starts[variable];
  std::partial_sum(holders.starts.begin(), holders.starts.end(), holders.starts.begin());
  for (std::size_t scope = 0; scope < scopes.size(); ++scope) {
    for (const int variable : scopes[scope]) holders.values[--holders.starts[variable]] = scope;
  }
  return holders;
}

}  // namespace heatbath
