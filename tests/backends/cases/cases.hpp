#pragma once

#include <functional>
#include <string>
#include <vector>

#include "host/sampler/run.hpp"
#include "tests/backends/cases/outcome.hpp"

namespace heatbath::cases {

/// A short seeded run whose outcome must be the same on every back end.
struct Case {
  std::string name;
  std::function<Outcome(const BackendChoice&)> run;
};

/// The one list that the tests, the runs under QEMU and gpu-check all compare.
std::vector<Case> all();

/// Parts of it.
std::vector<Case> lattices();
std::vector<Case> chains();
std::vector<Case> graphs();

/// What the others are held equal to: scalar code on one thread.
BackendChoice reference_backend();

}  // namespace heatbath::cases
