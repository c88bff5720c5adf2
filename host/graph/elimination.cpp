// Exact inference by bucket elimination. A variable's bucket holds the tables in which it is the
// first to go. Summing it out leaves a message, which joins the bucket of the next to go among the
// rest.

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numbers>

#include "heatbath/infer.hpp"
#include "host/graph/elimination_order.hpp"
#include "host/graph/table_marginals.hpp"
#include "host/sampler/checks.hpp"
#include "host/sampler/run.hpp"

namespace heatbath {
namespace {

constexpr double kMostEntries = 0x1p31;

/// A variable with one state is known too.
std::vector<int> known_states(const FactorGraph& model, const std::vector<Observation>& evidence) {
  std::vector<int> known(model.variables());
  std::ranges::transform(model.cardinalities(), known.begin(),
                         [](int states) { return states == 1 ? 0 : -1; });
  for (const auto& [variable, state] : evidence) {
    in_range("a variable of the evidence", variable, 0, model.variables() - 1);
    in_range(fmt::format("the state of variable {}", variable), state, 0,
             model.cardinalities()[variable] - 1);
    if (known[variable] >= 0 && known[variable] != state) {
      throw InputError(fmt::format("the evidence gives variable {} two states", variable));
    }
    known[variable] = state;
  }
  return known;
}

class Buckets {
 public:
  Buckets(std::span<const int> cardinalities, std::vector<Turn> turns, std::vector<LogTable> tables)
      : cardinalities_(cardinalities),
        turns_(std::move(turns)),
        turn_of_(cardinalities.size()),
        tables_(std::move(tables)),
        first_message_(tables_.size()),
        contents_(turns_.size()) {
    for (std::size_t turn = 0; turn < turns_.size(); ++turn) turn_of_[turns_[turn].variable] = turn;
    for (std::size_t table = 0; table < tables_.size(); ++table) file(table);
  }

  /// Returns the logarithm of the sum of all the weights, or of the greatest.
  double eliminate(bool maximises) {
    for (std::size_t turn = 0; turn < turns_.size(); ++turn) {
      LogTable message{turns_[turn].neighbours, {}};
      for_each_row(turn, [&](const std::vector<double>& logs) {
        const double top = std::ranges::max(logs);
        double sum = 0;
        if (!maximises && top > -HUGE_VAL) {
          for (const double log : logs) sum += log == top ? 1 : std::exp(log - top);
        }
        message.logs.push_back(sum > 1 ? top + std::log(sum) : top);
      });
      tables_.push_back(std::move(message));
      file(tables_.size() - 1);
    }
    return constant_;
  }

  /// After maximising: gives each variable, from the last to go, its best state given the later
  /// ones.
  void choose(std::vector<int>& states) const {
    for (std::size_t turn = turns_.size(); turn-- > 0;) {
      int& state = states[turns_[turn].variable];
      std::vector<double> logs(cardinalities_[turns_[turn].variable]);
      for (state = 0; state < std::ssize(logs); ++state) {
        for (const std::size_t i : contents_[turn]) {
          logs[state] += tables_[i].logs[place_in(tables_[i].scope, cardinalities_, states)];
        }
      }
      state = static_cast<int>(std::ranges::max_element(logs) - logs.begin());
    }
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
      Odometer odometer(clique_of(turn), cardinalities_, scopes);
      double* own = &marginals.values[marginals.starts[turns_[turn].variable]];
      std::size_t row = 0;
      for_each_row(turn, [&](const std::vector<double>& logs) {
        const double total = tables_[first_message_ + turn].logs[row];
        for (std::size_t state = 0; state < logs.size(); ++state, odometer.advance()) {
          if (given[row] == 0) continue;
          const double chance = given[row] * std::exp(logs[state] - total);
          own[state] += chance;
          for (std::size_t i = 0; i < senders.size(); ++i)
            chances[senders[i]][odometer.place(i)] += chance;
        }
        ++row;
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

  [[nodiscard]] std::vector<int> clique_of(std::size_t turn) const {
    std::vector<int> clique = turns_[turn].neighbours;
    clique.push_back(turns_[turn].variable);
    return clique;
  }

  /// For each state of the neighbours, calls `visit` with the log weights of the variable's states.
  template <class Visit>
  void for_each_row(std::size_t turn, const Visit& visit) const {
    std::vector<std::span<const int>> scopes;
    std::vector<const double*> values;
    for (const std::size_t table : contents_[turn]) {
      scopes.emplace_back(tables_[table].scope);
      values.push_back(tables_[table].logs.data());
    }
    Odometer odometer(clique_of(turn), cardinalities_, scopes);
    std::vector<double> logs(cardinalities_[turns_[turn].variable]);
    for (std::size_t done = 0; done < odometer.states(); done += logs.size()) {
      for (double& log : logs) {
        double sum = 0;
        for (std::size_t i = 0; i < values.size(); ++i) sum += values[i][odometer.place(i)];
        log = sum;
        odometer.advance();
      }
      visit(logs);
    }
  }

  std::span<const int> cardinalities_;
  std::vector<Turn> turns_;
  std::vector<std::size_t> turn_of_;
  std::vector<LogTable> tables_;  ///< The model's, and then each turn's message.
  std::size_t first_message_;
  std::vector<std::vector<std::size_t>> contents_;
  double constant_ = 0;
};

/// All 0, but for the known states.
Lists<double> certainties(const FactorGraph& model, const std::vector<int>& known) {
  Lists<double> marginals;
  for (int v = 0; v < model.variables(); ++v) {
    marginals.add(std::vector<double>(model.cardinalities()[v]));
    if (known[v] >= 0) marginals.values[marginals.starts[v] + known[v]] = 1;
  }
  return marginals;
}

}  // namespace

TableMarginals table_marginals(const FactorGraph& model, std::vector<Turn> turns,
                               std::vector<LogTable> tables) {
  Buckets buckets(model.cardinalities(), std::move(turns), std::move(tables));
  const double log_z = buckets.eliminate(/*maximises=*/false);
  Lists<double> of_variables = certainties(model, std::vector(model.variables(), -1));
  return {log_z, buckets.add_marginals(of_variables, /*of_tables=*/true)};
}

Inference infer(const FactorGraph& model, const InferOptions& options) {
  const auto start = std::chrono::steady_clock::now();
  require_between("beta", options.beta, 0, kLargestStrength);
  const std::vector<int> known = known_states(model, options.evidence);
  std::vector<LogTable> tables = log_tables(model, known, options.beta);
  auto order = elimination_order(tables, model.cardinalities(), known, kMostEntries);
  if (!order) {
    throw InputError(
        "the graph is too tightly knit for exact elimination, which would take over 2^31 table "
        "entries");
  }
  // The messages, with room to grow, and the marginals of a few of them at a time.
  require_memory(3 * sizeof(double) * order->message_entries);

  Buckets buckets(model.cardinalities(), std::move(order->turns), std::move(tables));
  const double log10 = buckets.eliminate(options.task == Task::best) / std::numbers::ln10;
  if (log10 == -HUGE_VAL) {
    throw InputError(options.evidence.empty() ? "the model forbids every assignment"
                                              : "the evidence has probability 0 in this model");
  }
  if (!std::isfinite(log10))
    throw InputError("beta times the model's energy is beyond a double's range");

  Inference result;
  (options.task == Task::best ? result.log10_weight : result.log10_z) = log10;
  if (options.task == Task::best) {
    result.assignment = known;
    buckets.choose(result.assignment);
  } else if (options.task == Task::marginals) {
    result.marginals = certainties(model, known);
    buckets.add_marginals(result.marginals, /*of_tables=*/false);
  }
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return result;
}

}  // namespace heatbath
