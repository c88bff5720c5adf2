#include "host/fit/sample_list.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "heatbath/error.hpp"
#include "host/model/host_array.hpp"
#include "host/sampler/run.hpp"

namespace heatbath {

SampleList::SampleList(const FactorGraph& structure) : cardinalities_(structure.cardinalities()) {
  samples_.states.resize(structure.variables());
}

bool SampleList::allows(int variable, double value) const {
  const int states = cardinalities_[variable];
  return value >= (states == 2 ? -1 : 0) && value < states && value == static_cast<int>(value);
}

void SampleList::add(int variable, double value) {
  if (!allows(variable, value)) {
    throw InputError(fmt::format("variable {} has the states 0 to {}, not {}", variable,
                                 cardinalities_[variable] - 1, value));
  }
  const auto state = static_cast<int>(value);
  samples_.were_spins |= state == -1;
  has_indices_ |= state * state != 1;
  if (samples_.were_spins && has_indices_) {
    throw InputError(fmt::format(
        "variable {} is {}, but earlier values are {}; use one kind, with no value missing",
        variable, state, state == -1 ? "indices from 0" : "spins, -1 or +1"));
  }
  samples_.states[variable].push_back(std::max(state, 0));
}

Samples SampleList::finish() && {
  if (samples_.states.front().empty()) throw InputError("there is no row of states");
  return std::move(samples_);
}

Samples Samples::of(const ArrayView& rows, const FactorGraph& structure) {
  const std::vector<std::int64_t>& shape = rows.shape;
  const int variables = structure.variables();
  if ((shape.size() != 2 || shape[1] != variables) && (variables > 1 || shape.size() != 1)) {
    throw InputError(fmt::format(
        "the shape must be (samples, {}), with a column for each variable of the model, not ({})",
        variables, fmt::join(shape, ", ")));
  }
  require_memory(1.0 * sizeof(int) * variables * static_cast<double>(shape[0]));
  const HostArray array("samples", rows);
  const std::vector<std::int64_t>& strides = array.view().strides;
  SampleList list(structure);
  for (std::int64_t row = 0; row < shape[0]; ++row) {
    try {
      for (int v = 0; v < variables; ++v) {
        list.add(v, array[row * strides.front() + v * strides.back()]);
      }
    } catch (const InputError& error) {
      throw InputError(fmt::format("row {} (from 0): {}", row, error.what()));
    }
  }
  return std::move(list).finish();
}

}  // namespace heatbath
