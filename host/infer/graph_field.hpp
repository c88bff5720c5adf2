#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "host/infer/graph_rule.hpp"
#include "host/infer/replica_share.hpp"
#include "host/sampler/one_process.hpp"

namespace heatbath {

/// The states of a field's coldest replicas at one time.
class Snapshot {
 public:
  Snapshot(const Replicas& shape, std::vector<std::uint32_t> words)
      : shape_(shape), words_(std::move(words)) {}

  /// Whether the chain's state breaks no constraint, as of the field's last weighing.
  [[nodiscard]] bool is_allowed(int chain) const {
    return at(seat_of(chain), shape_.forbidden_row()) == 0;
  }
  [[nodiscard]] std::vector<int> states(int chain) const;

  /// One variable's state in every chain.
  void states_of(int variable, std::span<int> states) const;

  void set_states(int chain, std::span<const int> states);

  [[nodiscard]] const std::vector<std::uint32_t>& words() const { return words_; }
  void describe(const Archive& archive);

 private:
  /// Where a chain's states lie: its word in the first row, and its bits in that.
  struct Seat {
    std::size_t word;
    std::uint32_t mask;
    int shift;
  };

  [[nodiscard]] Seat seat_of(int chain) const;

  [[nodiscard]] int at(const Seat& seat, std::size_t row) const {
    return static_cast<int>((words_[seat.word + row * kMaxLanes] & seat.mask) >> seat.shift);
  }

  Replicas shape_;
  std::vector<std::uint32_t> words_;
};

/// Chains on a problem, each with a replica at every beta of a ladder. Weights are
/// exp(top - beta x energy), and all start at state 0 and at the one beta 1.
///
/// Processes that share the chains must make the same calls, and each reads those of all.
class GraphField {
 public:
  /// The chains must fill whole groups. The design must outlive the field.
  GraphField(Backend& backend, const SweepDesign& design, int chains,
             ProcessGroup& processes = one_process());

  [[nodiscard]] Backend& backend() const { return backend_; }
  [[nodiscard]] ProcessGroup& processes() const { return share_.processes(); }

  /// This process's own.
  [[nodiscard]] const Replicas& replicas() const { return replicas_; }

  [[nodiscard]] int chains() const { return chains_; }
  [[nodiscard]] const std::vector<double>& betas() const { return betas_; }
  [[nodiscard]] double top() const { return scale_.top; }
  [[nodiscard]] double updates() const { return updates_; }

  /// Other log weights, laid out as the problem's and with zeros only if that has some.
  void set_weights(const Lists<double>& logs) { scale_ = rule_->set_weights(logs); }

  /// Rising betas. Each takes the states of the nearest old one. Sums and swap rates start again.
  void set_betas(std::vector<double> betas);

  [[nodiscard]] double penalty() const { return penalty_; }
  void set_penalty(double penalty) { penalty_ = penalty; }

  /// Raises the penalty on zeros if most of the coldest replicas pay it. Returns whether it did.
  bool stiffen();

  /// Redraws every variable, with each beta times `coldness`.
  void sweep(const Clock& clock, double coldness = 1);

  /// After a sweep: finds the energies and flags, and adds `weight` times each energy to its sum.
  void weigh(double weight);

  /// After weighing. The pairs of betas alternate, so that states move along the ladder in runs.
  void swap(const Clock& clock);

  /// A sweep, and then on a ladder or with zeros a weighing, and on a ladder swaps.
  void temper(const Clock& clock, double weight, double coldness = 1);

  /// These are by beta and then by chain. Taking the sums zeroes them.
  [[nodiscard]] std::vector<double> energies() const { return whole(ladder_->energies); }
  std::vector<double> take_sums();

  [[nodiscard]] std::vector<double> swap_rates() const;

  /// Of the coldest replicas, or only of their first so many groups.
  [[nodiscard]] Snapshot snapshot(std::optional<int> groups = {}) const;
  void restore(const Snapshot& coldest);

  /// Only a field that `has_ladder` may come back with more than one beta.
  void describe(const Archive& archive, bool has_ladder = false);

  /// Refuses loaded words with a state that its variable lacks, since states index tables.
  void check_words(const Archive& archive, std::span<const std::uint32_t> words) const;

 private:
  struct Ladder {
    Buffer<std::uint32_t> words;
    Buffer<double> betas;
    Buffer<double> energies;
    Buffer<double> sums;
    Buffer<std::uint32_t> swaps;
    int offers = 0;
  };

  template <class T>
  [[nodiscard]] std::vector<T> whole(const Buffer<T>& own) const {
    return share_.whole(own.read(), betas_.size());
  }

  [[nodiscard]] std::size_t words_a_group() const {
    return std::size_t{kMaxLanes} * replicas_.rows();
  }
  [[nodiscard]] std::size_t words_a_beta() const {
    return words_a_group() * replicas_.groups_a_beta;
  }

  Backend& backend_;
  const SweepDesign& design_;
  int chains_;
  ReplicaShare share_;
  std::unique_ptr<GraphRule> rule_;
  GraphRule::Scale scale_;
  double penalty_;
  Replicas replicas_;
  std::vector<double> betas_;
  std::unique_ptr<Ladder> ladder_;
  double updates_ = 0;
};

}  // namespace heatbath
