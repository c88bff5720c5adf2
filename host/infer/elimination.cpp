// Exact inference by bucket elimination. A variable's bucket holds the tables in which it is the
// first to go. Summing it out leaves a message, which joins the bucket of the next to go among the
// rest.

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <utility>

#include "heatbath/error.hpp"
#include "host/infer/methods.hpp"
#include "host/infer/odometer.hpp"
#include "host/infer/table_marginals.hpp"
#include "kernels/lanes/distributions.hpp"

namespace heatbath {
namespace {

struct LogTable {
  std::vector<int> scope;
  std::vector<double> logs;
};

double log_of_sum(std::span<const double> logs) {
  const auto top = std::ranges::max_element(logs);
  double sum = 1;
  for (auto log = logs.begin(); log != logs.end(); ++log) {
    if (log != top && *log > *top - 40) sum += std::exp(*log - *top);
  }
  return *top + std::log(sum);
}

class Buckets {
 public:
  Buckets(const GraphProblem& problem, std::vector<Turn> turns)
      : cardinalities_(problem.cardinalities),
        turns_(std::move(turns)),
        turn_of_(cardinalities_.size()),
        first_message_(problem.scopes.size()),
        contents_(turns_.size()) {
    for (std::size_t turn = 0; turn < turns_.size(); ++turn) turn_of_[turns_[turn].variable] = turn;
    for (std::size_t table = 0; table < first_message_; ++table) {
      tables_.push_back({{problem.scopes[table].begin(), problem.scopes[table].end()},
                         {problem.logs[table].begin(), problem.logs[table].end()}});
      file(table);
    }
  }

  /// Has `progress` called, with the share of so many entries that is done, while the work goes on.
  void report_to(const std::function<bool(double)>& progress, double entries) {
    progress_ = progress;
    all_entries_ = entries;
  }

  /// Returns the logarithm of the sum of all the weights, or of the greatest.
  double eliminate(bool maximises) {
    for (std::size_t turn = 0; turn < turns_.size(); ++turn) {
      LogTable message{turns_[turn].neighbours, {}};
      for_each_stretch(turn, [&](std::span<const double> logs, std::size_t states) {
        for (; !logs.empty(); logs = logs.subspan(states)) {
          const auto row = logs.first(states);
          message.logs.push_back(maximises ? std::ranges::max(row) : log_of_sum(row));
        }
      });
      tables_.push_back(std::move(message));
      file(tables_.size() - 1);
    }
    return constant_;
  }

  /// Gives each variable, from the last to go, the state of the greatest log weight given the later
  /// ones, with `noise(variable, state)` added.
  template <class Noise>
  [[nodiscard]] std::vector<int> choose(const Noise& noise) const {
    std::vector<int> states(cardinalities_.size());
    for (std::size_t turn = turns_.size(); turn-- > 0;) {
      int& state = states[turns_[turn].variable];
      std::vector<double> logs(cardinalities_[turns_[turn].variable]);
      for (state = 0; state < std::ssize(logs); ++state) {
        logs[state] = noise(turns_[turn].variable, state);
        for (const std::size_t i : contents_[turn]) {
          logs[state] += tables_[i].logs[place_in(tables_[i].scope, cardinalities_, states)];
        }
      }
      state = static_cast<int>(std::ranges::max_element(logs) - logs.begin());
    }
    return states;
  }

  /// After summing: a variable's weights over its message are its distribution given its
  /// neighbours. Theirs comes from the bucket that took the message, so this too goes from the
  /// last. Returns the marginals of the model's tables, which are empty unless `of_tables`.
  std::vector<std::vector<double>> add_marginals(Lists<double>& marginals, bool of_tables) const {
    std::vector<std::vector<double>> chances(tables_.size());
    for (std::size_t turn = turns_.size(); turn-- > 0;) {
      const std::vector<double> given = turns_[turn].neighbours.empty()
                                            ? std::vector{1.0}
                                            : std::move(chances[first_message_ + turn]);
      std::vector<std::size_t> senders;
      std::vector<std::span<const int>> scopes;
      for (const std::size_t table : contents_[turn]) {
        if (table < first_message_ && !of_tables) continue;
        senders.push_back(table);
        scopes.emplace_back(tables_[table].scope);
        chances[table].resize(tables_[table].logs.size());
      }
      Stretches stretches(clique_of(turn), cardinalities_, scopes);
      double* own = &marginals.values[marginals.starts[turns_[turn].variable]];
      const std::vector<double>& totals = tables_[first_message_ + turn].logs;
      std::size_t row = 0;
      for_each_stretch(turn, [&](std::span<double> entries, std::size_t states) {
        for (std::size_t first = 0; first < entries.size(); first += states, ++row) {
          for (std::size_t state = 0; state < states; ++state) {
            double& entry = entries[first + state];
            entry = given[row] == 0 ? 0 : given[row] * std::exp(entry - totals[row]);
            own[state] += entry;
          }
        }
        for (std::size_t i = 0; i < senders.size(); ++i) {
          double* sums = chances[senders[i]].data();
          stretches.for_each(i,
                             [&](std::size_t j, std::size_t place) { sums[place] += entries[j]; });
        }
        stretches.advance();
      });
    }
    chances.resize(first_message_);
    return chances;
  }

 private:
  void file(std::size_t table) {
    const std::vector<int>& scope = tables_[table].scope;
    if (scope.empty()) {
      constant_ += tables_[table].logs.front();
    } else {
      contents_[turn_of_[std::ranges::min(scope, {}, [&](int v) { return turn_of_[v]; })]]
          .push_back(table);
    }
  }

  void count(std::size_t entries) const {
    constexpr std::size_t kEntriesALook = 1 << 22;  // About 0.1 s.
    const std::size_t before = std::exchange(entries_done_, entries_done_ + entries);
    if (!progress_ || before / kEntriesALook == entries_done_ / kEntriesALook) return;
    if (!progress_(std::min(static_cast<double>(entries_done_) / all_entries_, 1.0))) {
      throw Error("the elimination was cancelled");
    }
  }

  [[nodiscard]] std::vector<int> clique_of(std::size_t turn) const {
    std::vector<int> clique = turns_[turn].neighbours;
    clique.push_back(turns_[turn].variable);
    return clique;
  }

  /// Calls `visit(logs, states)` with stretches of the log weights of a turn's table. They have
  /// whole rows, each of the variable's `states`.
  template <class Visit>
  void for_each_stretch(std::size_t turn, const Visit& visit) const {
    std::vector<std::span<const int>> scopes;
    std::vector<const double*> values;
    for (const std::size_t table : contents_[turn]) {
      scopes.emplace_back(tables_[table].scope);
      values.push_back(tables_[table].logs.data());
    }
    const std::size_t states = cardinalities_[turns_[turn].variable];
    Stretches stretches(clique_of(turn), cardinalities_, scopes);
    std::vector<double> logs(stretches.length());
    do {
      std::ranges::fill(logs, 0);
      for (std::size_t i = 0; i < values.size(); ++i) {
        stretches.for_each(i,
                           [&](std::size_t j, std::size_t place) { logs[j] += values[i][place]; });
      }
      visit(logs, states);
      count(logs.size());
    } while (stretches.advance());
  }

  std::span<const int> cardinalities_;
  std::vector<Turn> turns_;
  std::vector<std::size_t> turn_of_;
  std::vector<LogTable> tables_;  ///< The model's, and then each turn's message.
  std::size_t first_message_;
  std::vector<std::vector<std::size_t>> contents_;
  double constant_ = 0;
  std::function<bool(double)> progress_;
  double all_entries_ = 0;
  mutable std::size_t entries_done_ = 0;
};

/// All 0, but for the variables with one state.
Lists<double> certainties(const GraphProblem& problem) {
  Lists<double> marginals;
  for (const int states : problem.cardinalities) {
    marginals.add(std::vector<double>(states, states == 1 ? 1 : 0));
  }
  return marginals;
}

}  // namespace

TableMarginals table_marginals(const GraphProblem& problem, std::vector<Turn> turns) {
  Buckets buckets(problem, std::move(turns));
  const double log_z = buckets.eliminate(/*maximises=*/false);
  Lists<double> of_variables = certainties(problem);
  return {log_z, buckets.add_marginals(of_variables, /*of_tables=*/true)};
}

Inference eliminate(const GraphProblem& problem, EliminationOrder order,
                    const InferOptions& options, std::uint64_t seed) {
  // The messages, with room to grow, and the marginals of a few of them at a time.
  require_memory(3 * sizeof(double) * order.message_entries);
  Buckets buckets(problem, std::move(order.turns));
  buckets.report_to(options.run.progress,
                    order.entries * (options.task == Task::marginals ? 2 : 1));
  const double log_total = buckets.eliminate(options.task == Task::best);
  if (log_total == -HUGE_VAL) throw impossible(options);

  Inference result;
  if (options.task == Task::best) {
    result.assignment = buckets.choose([](int /*variable*/, int /*state*/) { return 0; });
    return result;
  }
  result.log10_z = log_total / std::numbers::ln10;
  if (options.task == Task::normaliser) return result;

  result.marginals = certainties(problem);
  buckets.add_marginals(result.marginals, /*of_tables=*/false);
  for (std::uint32_t sample = 0; sample < static_cast<std::uint32_t>(options.samples); ++sample) {
    // The greatest log weight with Gumbel noise added is a draw from the weights.
    result.samples.add(buckets.choose([&](int variable, int state) {
      const auto words = scalar::Random({seed, sample}, Stream::graph_samples, state, variable)();
      return -std::log(-std::log((words[0] + 0.5) * 0x1p-32));
    }));
  }
  return result;
}

}  // namespace heatbath
