#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "heatbath/array.hpp"
#include "heatbath/lattice.hpp"

namespace heatbath {

/// J = 1, or J = +1 or -1 at random, drawn from the seed and shared by all chains.
enum class Couplings { ferromagnet, glass };

/// p(s) ~ exp(beta (sum of J s s' over bonds + field x sum of s)), with s = +1 or -1.
struct IsingOptions : LatticeOptions {
  double field = 0;

  /// An array has the lattice's shape and then one entry for each axis: J of the bond from that
  /// site to the next along the axis. Entries for bonds that do not exist are ignored.
  std::variant<Couplings, ArrayView> couplings = Couplings::ferromagnet;

  /// If set, it gets the `state` in place of the result.
  ArraySink<std::int8_t> state_sink;
};

struct IsingResult : LatticeResult {
  /// With `keep_state`, the final spins of the first beta's first chain, in row-major order.
  std::vector<std::int8_t> state;
};

/// Samples an Ising lattice. Throws InputError for a bad option or a job too large for memory.
IsingResult ising(const IsingOptions& options);

}  // namespace heatbath
