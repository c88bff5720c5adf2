// Exact inference by bucket elimination. A variable's bucket holds the tables in which it is the
// first to go. Summing it out leaves a message, which joins the bucket of the next to go among the
// rest.

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <utility>

#include "heatbath/error.hpp"
#include "host/graph/holders.hpp"
#include "host/infer/methods.hpp"
#include "host/infer/odometer.hpp"
#include "host/infer/table_marginals.hpp"
#include "kernels/lanes/distributions.hpp"

namespace heatbath {
namespace {

double log_of_sum(std::span<const double> logs) {
  const auto top = std::ranges::max_element(logs);
  double sum = 1;
  for (auto log = logs.begin(); log != logs.end(); ++log) {
    if (log != top && *log > *top - 40) sum += std::exp(*log - *top);
  }
  return *top + std::log(sum);
}

/// Turns log weights, whose sum has the logarithm `log_total`, into shares of `chance`, and adds
/// those to `sums`.
void to_chances(std::span<double> entries, double log_total, double chance, double* sums) {
  for (double& entry : entries)
    *sums++ += entry = chance == 0 ? 0 : chance * std::exp(entry - log_total);
}

/// The state at which the running sum of the weights passes a share of them. It spoils `logs`.
int state_at(double share, std::span<double> logs) {
  const double top = std::ranges::max(logs);
  double sum = 0;
  for (double& log : logs) log = sum += log == top ? 1 : std::exp(log - top);
  return static_cast<int>(std::ranges::lower_bound(logs, share * sum) - logs.begin());
}

/// Tables are numbered with the model's first, and then each turn's message.
class Buckets {
 public:
  /// Both must outlive it.
  Buckets(const GraphProblem& problem, std::span<const Turn> turns)
      : problem_(problem),
        cardinalities_(problem.cardinalities),
        turns_(turns),
        first_message_(problem.scopes.size()),
        messages_(turns.size()),
        contents_(contents_of_turns()) {}

  /// Has `progress` called, with the share of so many entries that is done, while the work goes on.
  void report_to(const std::function<bool(double)>& progress, double entries) {
    progress_ = progress;
    all_entries_ = entries;
  }

  /// Returns the logarithm of the sum of all the weights, or of the greatest.
  double eliminate(bool maximises) {
    for (std::size_t turn = 0; turn < turns_.size(); ++turn) {
      std::vector<double>& message = messages_[turn];
      std::size_t rows = 1;
      for (const int other : turns_[turn].neighbours) rows *= cardinalities_[other];
      message.reserve(rows);
      for_each_stretch(turn, [&](std::span<const double> logs, std::size_t states, auto&) {
        for (; !logs.empty(); logs = logs.subspan(states)) {
          const auto row = logs.first(states);
          message.push_back(maximises ? std::ranges::max(row) : log_of_sum(row));
        }
      });
    }
    double total = 0;
    for (std::size_t table = 0; table < first_message_ + turns_.size(); ++table) {
      if (scope_of(table).empty()) total += logs_of(table).front();
    }
    return total;
  }

  /// Adds `count` assignments. Each variable, from the last to go, gets the state `pick(i,
  /// variable, logs)` in the i-th, by its log weights given the later ones. They all take a turn
  /// together, so that its tables are fetched once.
  template <class Pick>
  void choose(std::size_t count, const Pick& pick, Lists<int>& assignments) const {
    std::vector<int> chosen(cardinalities_.size() * count);
    std::vector<std::size_t> places(count);
    std::vector<double> logs;
    for (std::size_t turn = turns_.size(); turn-- > 0;) {
      const int variable = turns_[turn].variable;
      const std::size_t states = cardinalities_[variable];
      logs.assign(count * states, 0);
      for (const std::size_t table : contents_[turn])
        add_logs(table, variable, chosen, places, logs);
      for (std::size_t i = 0; i < count; ++i) {
        chosen[variable * count + i] =
            pick(i, variable, std::span(logs).subspan(i * states, states));
      }
    }
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t v = 0; v < cardinalities_.size(); ++v)
        assignments.values.push_back(chosen[v * count + i]);
      assignments.starts.push_back(assignments.values.size());
    }
  }

  /// After summing: a variable's weights over its message are its distribution given its
  /// neighbours. Theirs comes from the bucket that took the message, so this too goes from the
  /// last. The marginals of the model's tables are added to `of_tables`, unless that is null.
  void add_marginals(Lists<double>& marginals, Lists<double>* of_tables) const {
    std::vector<std::vector<double>> of_messages(turns_.size());
    const auto sums_of = [&](std::size_t table) -> double* {
      if (table < first_message_) {
        return of_tables == nullptr ? nullptr : &of_tables->values[of_tables->starts[table]];
      }
      std::vector<double>& sums = of_messages[table - first_message_];
      sums.resize(logs_of(table).size());
      return sums.data();
    };
    for (std::size_t turn = turns_.size(); turn-- > 0;) {
      const std::vector<double> given =
          turns_[turn].neighbours.empty() ? std::vector{1.0} : std::move(of_messages[turn]);
      double* own = &marginals.values[marginals.starts[turns_[turn].variable]];
      std::size_t row = 0;
      const auto share_out = [&](std::span<double> entries, std::size_t states,
                                 const Stretches& at) {
        for (std::size_t first = 0; first < entries.size(); first += states, ++row) {
          to_chances(entries.subspan(first, states), messages_[turn][row], given[row], own);
        }
        for (std::size_t i = 0; i < contents_[turn].size(); ++i) {
          double* sums = sums_of(contents_[turn][i]);
          if (sums == nullptr) continue;
          at.for_each(i, [&](std::size_t j, std::size_t place) { sums[place] += entries[j]; });
        }
      };
      for_each_stretch(turn, share_out);
    }
  }

 private:
  [[nodiscard]] std::span<const int> scope_of(std::size_t table) const {
    return table < first_message_ ? problem_.scopes[table]
                                  : turns_[table - first_message_].neighbours;
  }

  [[nodiscard]] std::span<const double> logs_of(std::size_t table) const {
    return table < first_message_ ? problem_.logs[table] : messages_[table - first_message_];
  }

  [[nodiscard]] Lists<std::size_t> contents_of_turns() const {
    const auto turns = static_cast<int>(turns_.size());
    std::vector<int> turn_of(cardinalities_.size());
    for (int turn = 0; turn < turns; ++turn) turn_of[turns_[turn].variable] = turn;
    Lists<int> buckets;
    for (std::size_t table = 0; table < first_message_ + turns; ++table) {
      int first = turns;
      for (const int v : scope_of(table)) first = std::min(first, turn_of[v]);
      buckets.add({&first, 1});
    }
    return holders_of(buckets, turns + 1);
  }

  /// Adds a table's log weights for each state of a variable to `logs`, in each of some
  /// assignments. `chosen` has those by variable, with this one still at 0, and `places` has room
  /// for each.
  void add_logs(std::size_t table, int variable, std::span<const int> chosen,
                std::span<std::size_t> places, std::span<double> logs) const {
    const std::size_t count = places.size();
    const std::size_t states = cardinalities_[variable];
    std::ranges::fill(places, 0);
    std::size_t stride = 0;
    for (const int v : scope_of(table)) {
      stride = v == variable ? 1 : stride * cardinalities_[v];
      for (std::size_t i = 0; i < count; ++i)
        places[i] = places[i] * cardinalities_[v] + chosen[v * count + i];
    }
    const std::span<const double> entries = logs_of(table);
    for (std::size_t state = 0; state < states; ++state) {
      for (std::size_t i = 0; i < count; ++i)
        logs[i * states + state] += entries[places[i] + state * stride];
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

  /// Calls `visit(logs, states, stretches)` with stretches of the log weights of a turn's table.
  /// They have whole rows, each of the variable's `states`.
  template <class Visit>
  void for_each_stretch(std::size_t turn, const Visit& visit) const {
    const auto& [variable, neighbours] = turns_[turn];
    const std::span<const std::size_t> tables = contents_[turn];
    std::vector<int> clique(neighbours.size() + 1, variable);
    std::ranges::copy(neighbours, clique.begin());
    std::vector<std::span<const int>> scopes(tables.size());
    std::ranges::transform(tables, scopes.begin(), [&](std::size_t i) { return scope_of(i); });
    Stretches stretches(clique, cardinalities_, scopes);
    std::vector<double> logs(stretches.length());
    do {
      std::ranges::fill(logs, 0);
      for (std::size_t i = 0; i < tables.size(); ++i) {
        const double* values = logs_of(tables[i]).data();
        stretches.for_each(i, [&](std::size_t j, std::size_t place) { logs[j] += values[place]; });
      }
      visit(logs, cardinalities_[variable], stretches);
      count(logs.size());
    } while (stretches.advance());
  }

  const GraphProblem& problem_;
  std::span<const int> cardinalities_;
  std::span<const Turn> turns_;
  std::size_t first_message_;
  std::vector<std::vector<double>> messages_;
  Lists<std::size_t> contents_;
  std::function<bool(double)> progress_;
  double all_entries_ = 0;
  mutable std::size_t entries_done_ = 0;
};

/// All 0, but for the lists of one entry.
Lists<double> certainties(const std::vector<std::size_t>& starts) {
  Lists<double> chances{std::vector<double>(starts.back()), starts};
  for (std::size_t i = 0; i < chances.size(); ++i) {
    if (chances[i].size() == 1) chances.values[starts[i]] = 1;
  }
  return chances;
}

Lists<int> samples_of(const Buckets& buckets, const GraphProblem& problem, int samples,
                      std::uint64_t seed) {
  constexpr int kMostWeightsAtOnce = 1 << 20;
  const int at_once =
      std::clamp(kMostWeightsAtOnce / std::ranges::max(problem.cardinalities), 1, 256);
  Lists<int> drawn;
  drawn.values.reserve(problem.cardinalities.size() * samples);
  for (int first = 0; first < samples; first += at_once) {
    const auto draw = [&](std::size_t i, int variable, std::span<double> logs) {
      const Clock clock{seed, static_cast<std::uint32_t>(first + i)};
      const auto words = scalar::Random(clock, Stream::graph_samples, 0, variable)();
      return state_at((words[0] + (words[1] + 0.5) * 0x1p-32) * 0x1p-32, logs);
    };
    buckets.choose(std::min(at_once, samples - first), draw, drawn);
  }
  return drawn;
}

}  // namespace

TableMarginals table_marginals(const GraphProblem& problem, std::span<const Turn> turns) {
  Buckets buckets(problem, turns);
  TableMarginals found{buckets.eliminate(/*maximises=*/false), certainties(problem.logs.starts)};
  Lists<double> of_variables = certainties(problem.model_states.starts);
  buckets.add_marginals(of_variables, &found.chances);
  return found;
}

Inference eliminate(const GraphProblem& problem, const EliminationOrder& order,
                    const InferOptions& options, std::uint64_t seed) {
  // The messages, and the marginals of those that wait for their turn.
  require_memory(2 * sizeof(double) * order.message_entries);
  Buckets buckets(problem, order.turns);
  buckets.report_to(options.run.progress,
                    order.entries * (options.task == Task::marginals ? 2 : 1));
  const double log_total = buckets.eliminate(options.task == Task::best);
  if (log_total == -HUGE_VAL) throw impossible(options);

  Inference result;
  if (options.task == Task::best) {
    const auto greatest = [](std::size_t /*i*/, int /*variable*/, std::span<double> logs) {
      return static_cast<int>(std::ranges::max_element(logs) - logs.begin());
    };
    Lists<int> best;
    buckets.choose(1, greatest, best);
    result.assignment = std::move(best.values);
    return result;
  }
  result.log10_z = log_total / std::numbers::ln10;
  if (options.task == Task::normaliser) return result;

  result.marginals = certainties(problem.model_states.starts);
  buckets.add_marginals(result.marginals, /*of_tables=*/nullptr);
  result.samples = samples_of(buckets, problem, options.samples, seed);
  return result;
}

}  // namespace heatbath
