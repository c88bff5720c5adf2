#include "host/fit/model_chains.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "host/infer/ladder.hpp"

namespace heatbath {

ModelChains::ModelChains(const Family& family, GraphField field, Run& run, double hottest)
    : family_(family),
      field_(std::move(field)),
      run_(run),
      hottest_(hottest),
      states_{{family.cardinalities().size(), std::vector<int>(size())}, std::vector(size(), 1)} {}

void ModelChains::restart(int warmup) {
  constexpr int kFirstRungs = 12;
  const int half = 1 + warmup / 2;
  if (hottest_ < 1) field_.set_betas(Path::geometric(hottest_, 1).ladder(kFirstRungs));
  loop(half, [&](const Clock& clock, int done) { field_.sweep(clock, 1.0 * done / half); });
  if (hottest_ < 1) fit_ladder(half);
  loop(half * rungs(), [&](const Clock& clock, int /*done*/) { field_.temper(clock, 0); });
}

void ModelChains::observe(int sweeps, const std::function<void(std::vector<double>)>& look) {
  loop(sweeps, [&](const Clock& clock, int done) {
    field_.temper(clock, 0);
    if (done % kSweepsALook != 0) return;
    const Snapshot snapshot = field_.snapshot();
    for (int v = 0; v < std::ssize(states_.columns); ++v) snapshot.states_of(v, states_.columns[v]);
    look(family_.sums(states_.view()));
  });
}

void ModelChains::loop(int sweeps, const std::function<void(const Clock&, int done)>& sweep) {
  if (run_.is_over()) return;
  int done = 0;
  run_.loop({size(), 0, std::max(sweeps, 1)},
            [&](const Sweep& next) { sweep(next.clock, done++); });
}

void ModelChains::fit_ladder(int sweeps) {
  loop(sweeps, [&](const Clock& clock, int /*done*/) { field_.temper(clock, 1.0 / sweeps); });
  const Path path = measured_path(field_);
  field_.set_betas(path.ladder(static_cast<int>(std::min<double>(2 + path.length(), kMostRungs))));
}

}  // namespace heatbath
