#include "host/lattice/lattice_facts.hpp"

#include <algorithm>
#include <string>

namespace heatbath {

void require_lattice(Checkpoint& checkpoint, const LatticeShape& shape,
                     const LatticeOptions& options) {
  if (!checkpoint.wants_facts()) return;
  const Point& lengths = shape.lengths();
  checkpoint.require("shape", std::vector<double>(lengths.begin(), lengths.begin() + shape.axes()));
  const bool wraps = shape.wraps(0) || shape.wraps(1) || shape.wraps(2);
  checkpoint.require("boundary", wraps ? "periodic" : "open");
  checkpoint.require("neighbours", shape.degree());
  checkpoint.require("beta", options.betas);
  checkpoint.require("algorithm",
                     options.algorithm == Algorithm::gibbs ? "gibbs" : "swendsen-wang");
  checkpoint.require("tempering", options.tempering ? "on" : "off");
  const char* start = options.start == Start::random ? "random" : "ordered";
  checkpoint.require("start", options.start ? start : "usual");
  checkpoint.require("measure-every", options.measure_every);
}

void require_spins(Checkpoint& checkpoint, const LatticeShape& shape, const Bonds& bonds,
                   double field) {
  checkpoint.require("field", field);
  if (!bonds.values()) {
    return checkpoint.require("couplings",
                              bonds.kind() == Bonds::Kind::equal ? "ferromagnet" : "glass");
  }
  checkpoint.require_all("couplings",
                         [&, &couplings = *bonds.values()](const Checkpoint::Sink& sink) {
                           shape.for_each_point([&](const Point& at) {
                             for (int axis = 0; axis < shape.axes(); ++axis)
                               sink(couplings(at, axis));
                           });
                         });
}

void require_labels(Checkpoint& checkpoint, const LabelModel& model) {
  const int labels = model.labels();
  checkpoint.require("states", labels);
  checkpoint.require_all("pairwise", [&](const Checkpoint::Sink& sink) {
    for (int pair = 0; pair < labels * labels; ++pair)
      sink(model.pair(pair / labels, pair % labels));
  });
  if (!model.has_unary()) return checkpoint.require("unary", "none");
  checkpoint.require_all("unary", [&](const Checkpoint::Sink& sink) {
    model.shape().for_each_point([&](const Point& at) {
      for (int label = 0; label < labels; ++label) sink(model.unary(at, label));
    });
  });
}

void settle_fold(Checkpoint& checkpoint, Ensemble& ensemble) {
  if (!checkpoint) return;
  LatticeFold& fold = ensemble.fold;
  for (int axis = 0; axis < 3; ++axis) {
    int folds = fold.axes[axis].folds;
    checkpoint.settle("folds " + std::to_string(axis), folds);
    fold.axes[axis] = {fold.axes[axis].length, std::clamp(folds, 1, ensemble.slots)};
    checkpoint.settle("order " + std::to_string(axis), fold.order[axis]);
  }
  checkpoint.settle("width", fold.width);
  if (checkpoint.is_resumed() && !fold.suits(ensemble.shape, ensemble.slots)) {
    checkpoint.refuse("it is damaged: its fold does not suit its shape");
  }
}

}  // namespace heatbath
