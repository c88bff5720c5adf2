#include "host/chains/chain_share.hpp"

#include <vector>

#include "host/sampler/sharing.hpp"

namespace heatbath {
namespace {

constexpr int kTileChains = StepChains::kTileChains;

}  // namespace

ChainShare::ChainShare(ProcessGroup& processes, int chains)
    : processes_(&processes), chains_(chains), own_(own_bundles(processes, chains, kTileChains)) {}

ChainJob ChainShare::part_of(ChainJob job) const {
  job.steps.tiles_before = static_cast<int>(own_.first);
  job.steps.tiles_after = ceil_div(chains_, kTileChains) - static_cast<int>(own_.end);
  return job;
}

void ChainShare::pool(Buffer<double>& rows, int values_a_chain) const {
  if (!processes_->has_several()) return;
  const std::int64_t row_length = ChainRows::padded(chains_) * values_a_chain;
  const std::int64_t tile_values = std::int64_t{kTileChains} * values_a_chain;
  const IndexRange columns{own_.first * tile_values, own_.end * tile_values};
  std::vector<double> values = rows.read();
  for (std::int64_t i = 0; i < std::ssize(values); ++i) {
    if (!columns.has(i % row_length)) values[i] = 0;
  }
  fill_from_others(*processes_, values);
  rows.write(values);
}

}  // namespace heatbath
