#pragma once

// How processes share out chains, and put their values together again.

#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include "heatbath/error.hpp"
#include "heatbath/process_group.hpp"
#include "host/sampler/index_range.hpp"
#include "kernels/portable.hpp"

namespace heatbath {

/// This process's bundles, of chains that come in bundles of `together`. Throws InputError if some
/// process would have none.
inline IndexRange own_bundles(const ProcessGroup& processes, int chains, int together) {
  const auto [rank, ranks] = processes.place();
  const int bundles = ceil_div(chains, together);
  if (ranks > bundles) {
    throw InputError(std::to_string(ranks) + " ranks need more than " +
                     std::to_string((ranks - 1) * together) + " chains, not " +
                     std::to_string(chains));
  }
  return IndexRange::part_of(bundles, rank, ranks);
}

/// Gives every process all the values, each of which is zero bits in all but one of them. It adds
/// them as integers, which keeps the bits even of -0 or a NaN.
template <class T>
void fill_from_others(ProcessGroup& processes, std::vector<T>& values) {
  if (!processes.has_several()) return;
  const std::size_t bytes = values.size() * sizeof(T);
  std::vector<std::int64_t> bits((bytes + 7) / 8);
  std::memcpy(bits.data(), values.data(), bytes);
  processes.sum(bits);
  std::memcpy(values.data(), bits.data(), bytes);
}

}  // namespace heatbath
