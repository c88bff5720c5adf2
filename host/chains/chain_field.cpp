#include "host/chains/chain_field.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "host/chains/chain_share.hpp"
#include "host/checkpoint/archive.hpp"

namespace heatbath {
namespace {

/// An expression keeps its proposals and its temporaries in rows too.
int rows_of(const Target& target) {
  const int spare = target.code() ? target.variables() + target.code()->temporaries() : 0;
  return target.variables() + 1 + spare;
}

}  // namespace

Walk Walk::apart(Move move, std::span<const double> sizes, bool by_coordinate) {
  Walk walk{move, by_coordinate, std::vector<double>(sizes.size() * sizes.size()), false};
  for (std::size_t i = 0; i < sizes.size(); ++i) walk.factor[i * sizes.size() + i] = sizes[i];
  return walk;
}

double ChainField::bytes(const Target& target, int chains) {
  // The state is laid out on the host, and then copied.
  return 2.0 * sizeof(double) * rows_of(target) * static_cast<double>(ChainRows::padded(chains));
}

ChainField::ChainField(Backend& backend, const Target& target, int chains, std::uint64_t seed)
    : backend_(backend),
      target_(target),
      state_(backend, ChainRows::padded(chains) * rows_of(target)),
      factor_(backend, std::size_t{1} * target.variables() * target.variables()),
      counts_(backend, 2),
      steps_{.state = {state_.data(), target.variables(), rows_of(target)},
             .chains = chains,
             .factor = factor_.data(),
             .coldness = 1,
             .seed = seed} {
  if (!target.code()) return;
  const std::vector<Program::Instruction>& code = target.code()->instructions();
  program_ = {instructions_.emplace(backend, code).data(), static_cast<int>(code.size())};
}

void ChainField::place(std::span<const double> points) {
  const int variables = target_.variables();
  std::vector<double> state(ChainRows::padded(chains()) * steps_.state.rows);
  std::size_t next = 0;
  for (int chain = 0; chain < ChainRows::padded(chains()); ++chain) {
    for (int i = 0; i < variables; ++i) state[steps_.state.index(chain, i)] = points[next++];
    if (next == points.size()) next = 0;
  }
  state_.write(state);
  backend_.launch(job(Stream::chain_starts, 0, 0));
}

void ChainField::set_walk(const Walk& walk) {
  factor_.write(walk.factor);
  steps_.move = walk.move;
  steps_.by_coordinate = walk.by_coordinate;
  steps_.is_correlated = walk.is_correlated;
}

ChainJob ChainField::job(Stream stream, int first_step, int steps, bool counted) const {
  const CompiledDensity& model = target_.model();
  ChainJob job{steps_, model.rules, instructions_ ? &program_ : model.model.get()};
  job.steps.stream = stream;
  job.steps.first_step = first_step;
  job.steps.steps = steps;
  job.steps.counts = counts_.data() + (counted ? 1 : 0);
  return job;
}

StepCounts ChainField::pool(const ChainShare& share) {
  share.pool(state_, steps_.state.rows);
  auto sums = std::bit_cast<std::array<std::int64_t, 2>>(counts());
  share.processes().sum(sums);
  const auto all = std::bit_cast<StepCounts>(sums);
  counts_.write(std::span(&all, 1), 1);
  if (!share.processes().is_first()) clear_counts();
  return all;
}

void ChainField::describe(const Archive& archive) {
  const int variables = target_.variables();
  archive.table("points", state_, ChainRows::padded(chains()), variables + 1,
                [&](std::int64_t chain, std::int64_t entry) {
                  return steps_.state.index(static_cast<int>(chain), static_cast<int>(entry));
                });
  archive.buffer("factor", factor_, std::size_t{1} * variables * variables);
  archive.flag("by coordinate", steps_.by_coordinate);
  archive.flag("correlated", steps_.is_correlated);
  archive.buffer("counts", counts_, 2);
}

std::vector<double> ChainField::read(int first_row, int rows) const {
  const std::vector<double> state = state_.read();
  std::vector<double> values;
  for (int chain = 0; chain < chains(); ++chain) {
    for (int i = 0; i < rows; ++i)
      values.push_back(state[steps_.state.index(chain, first_row + i)]);
  }
  return values;
}

std::vector<double> evaluate(Backend& backend, const Target& target,
                             std::span<const double> points) {
  ChainField field(backend, target, static_cast<int>(points.size()) / target.variables(), 0);
  field.place(points);
  return field.log_densities();
}

}  // namespace heatbath
