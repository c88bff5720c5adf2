#pragma once

#include <memory>
#include <string>
#include <vector>

#include "kernels/backend.hpp"

namespace heatbath {

/// The instruction sets that this build has and this CPU can run, fastest first.
std::vector<std::string> cpu_instruction_sets();

/// The threads that the process may use.
int cpu_threads();

/// `instruction_set` must be one of cpu_instruction_sets().
std::unique_ptr<Backend> make_cpu_backend(const std::string& instruction_set, int threads);

}  // namespace heatbath
