#include "host/chains/chain_field.hpp"
#include "host/chains/draw_store.hpp"
#include "tests/backends/cases/cases.hpp"
#include "tests/backends/cases/inputs.hpp"

namespace heatbath::cases {
namespace {

constexpr const char* kEveryOperation =
    "log(x) - (x - 2)^2/3 - y^x / (1 + abs(y)) - lgamma(y + 1) - max(sin(x), cos(y), tanh(x*y))"
    " - min(x, y) + log1p(sqrt(y)) - if(x < y, exp(-x), 2/y) + logaddexp(-x, -y) * (x <= 9)";

/// A few steps in two launches, each beside a launch of no work.
Case walk(const std::string& name, const Density& density, int chains, Move move,
          bool by_coordinate = false, bool adapts = false) {
  return {name, [=](const BackendChoice& choice) {
            const auto backend = choice({});
            const Target target({.density = density});
            const int variables = target.variables();
            ChainField field(*backend, target, chains, kSeed);
            Walk steps = Walk::apart(move, std::vector(variables, 0.8), by_coordinate);
            steps.is_correlated = variables > 2;
            if (steps.is_correlated) steps.factor[variables] = 0.3;
            field.set_walk(steps);
            field.place(std::vector{0.5, 1.5, 2.5, 3.5, 0.25, 1.0});

            const Buffer<double> sizes(*backend,
                                       std::vector(ChainRows::padded(chains) * variables, 1.0));
            DrawStore draws(*backend, chains, variables, 3, 1);
            for (const int first : {0, 4}) {
              ChainJob job = field.job(Stream::chain_steps, first, first == 0 ? 4 : 3, true);
              draws.attach(job);
              if (adapts) job.steps.sizes = {sizes.data(), variables, variables};
              job.steps.growth = 1.5;
              job.steps.shrinkage = 0.75;
              job.steps.coldness = adapts ? 2 : 1;
              backend->launch_beside(job);
              backend->launch(WeighCosts{nullptr, 0}, {});
            }
            backend->wait();
            Outcome outcome;
            outcome.add("draws", draws.read());
            outcome.add("log densities", field.log_densities());
            outcome.add("counts", std::vector{field.counts().accepted, field.counts().defined});
            return outcome;
          }};
}

}  // namespace

std::vector<Case> chains() {
  return {walk("cauchy", NamedDensity{"cauchy"}, 131, Move::uniform),
          walk("normal", NamedDensity{"normal:1,2"}, 1, Move::normal),
          walk("rayleigh", NamedDensity{"rayleigh:4"}, 65, Move::chi_square),
          walk("log_normal", NamedDensity{"rayleigh"}, 33, Move::log_normal, false, true),
          walk("expression", Expression{kEveryOperation}, 129, Move::normal),
          walk("gibbs", Expression{kEveryOperation}, 17, Move::uniform, true, true),
          walk("correlated", NamedDensity{"correlated:0.5,3"}, 64, Move::normal)};
}

}  // namespace heatbath::cases
