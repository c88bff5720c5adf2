#pragma once

#include <cstdint>
#include <vector>

#include "host/chains/chain_share.hpp"
#include "kernels/backend.hpp"

namespace heatbath {

class Archive;

/// Where chains keep draws, evenly thinned however many steps they turn out to take.
class DrawStore {
 public:
  /// `slots` is odd. No fewer than `least_steps` will be taken.
  DrawStore(Backend& backend, int chains, int variables, int slots, int least_steps);

  /// Has the job keep its draws here. Its steps follow those of the job before.
  void attach(ChainJob& job);

  [[nodiscard]] std::int64_t stride() const { return thinning_.stride; }
  [[nodiscard]] std::int64_t draws_a_chain() const { return steps_ / stride(); }

  void pool(const ChainShare& share) { share.pool(values_, 1); }

  /// [chain][draw][variable]
  [[nodiscard]] std::vector<double> read() const;

  /// The draws are kept in their order, since a run that resumes may have more slots.
  void describe(const Archive& archive);

 private:
  [[nodiscard]] std::int64_t slot_of(std::int64_t draw) const {
    return (draw + 1) * stride() % thinning_.slots;
  }
  void reach(std::int64_t steps);

  int chains_;
  int variables_;
  Thinning thinning_;
  std::int64_t steps_ = 0;
  Buffer<double> values_;
};

}  // namespace heatbath
