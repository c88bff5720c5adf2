#pragma once

#include <optional>
#include <string>

#include "heatbath/run.hpp"

namespace heatbath {

/// Annealing proves nothing, so only a schedule that was not followed casts doubt on its result.
inline std::optional<std::string> annealing_doubt(const RunReport& run) {
  constexpr int kLeastSweeps = 32;
  if (run.ending != Ending::finished && run.sweeps < kLeastSweeps) {
    return "there was too little time to anneal";
  }
  if (run.was_stopped()) return "the annealing was stopped before its cold end";
  return {};
}

}  // namespace heatbath
