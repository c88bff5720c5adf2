#include "host/chains/draw_store.hpp"

#include <algorithm>

#include "host/checkpoint/archive.hpp"

namespace heatbath {

DrawStore::DrawStore(Backend& backend, int chains, int variables, int slots, int least_steps)
    : chains_(chains),
      variables_(variables),
      thinning_{slots, 1},
      values_(backend, ChainRows::padded(chains) * variables * slots) {
  reach(least_steps);
}

void DrawStore::attach(ChainJob& job) {
  job.steps.draws = values_.data();
  job.steps.thinning = thinning_;
  job.steps.steps_kept = static_cast<int>(steps_);
  steps_ += job.steps.steps;
  reach(steps_);
}

std::vector<double> DrawStore::read() const {
  const std::vector<double> slots = values_.read();
  const std::int64_t count = draws_a_chain();
  const std::int64_t row_length = ChainRows::padded(chains_);
  std::vector<double> draws(chains_ * count * variables_);
  // A cache line of chains at a time.
  for (int first = 0; first < chains_; first += 8) {
    for (std::int64_t draw = 0; draw < count; ++draw) {
      const double* row = &slots[slot_of(draw) * variables_ * row_length];
      for (int i = 0; i < variables_; ++i, row += row_length) {
        for (int chain = first; chain < std::min(first + 8, chains_); ++chain) {
          draws[(chain * count + draw) * variables_ + i] = row[chain];
        }
      }
    }
  }
  return draws;
}

void DrawStore::describe(const Archive& archive) {
  archive.count("steps", steps_, 0, std::numeric_limits<int>::max());
  archive.count("stride", thinning_.stride, 1, std::numeric_limits<int>::max());
  archive.expect(draws_a_chain() <= thinning_.slots + 1, "stride");
  const std::int64_t row_length = ChainRows::padded(chains_);
  archive.table("values", values_, draws_a_chain() * variables_, chains_,
                [&](std::int64_t row, std::int64_t chain) {
                  return (slot_of(row / variables_) * variables_ + row % variables_) * row_length +
                         chain;
                });
  reach(steps_);
}

void DrawStore::reach(std::int64_t steps) {
  while (steps / thinning_.stride > thinning_.slots) thinning_.stride *= 2;
}

}  // namespace heatbath
