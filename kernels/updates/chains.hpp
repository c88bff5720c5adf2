#pragma once

// Metropolis-Hastings chains, one a lane, in double precision.

#include "kernels/updates/metropolis.hpp"
#include "kernels/updates/proposals.hpp"
#include "kernels/updates/targets.hpp"

namespace heatbath::HB_LANES {

/// A user's model says its density itself.
template <class Model, std::size_t N>
requires requires(Model model, std::array<Real, N> x) { model.log_density(x); }
HB_INLINE Real log_density(const Model& model, const std::array<Real, N>& x,
                           const Rows& /*spare*/) {
  return model.log_density(x);
}

/// The chains in a Real's lanes. A plain walk is compiled with no test for the others: it is a
/// random walk of all the variables at once, at a fixed size, on the density itself.
template <class Model, bool IsPlain>
class Walkers {
 public:
  HB_INLINE Walkers(const StepChains& job, const Model& model, int chain)
      : job_(job),
        model_(model),
        chain_(chain),
        points_(job.state, chain),
        home_(job.state, chain, job.state.log_density_row(), 1),
        height_(kIsReciprocal ? height_of(points_.current) : home_[0]) {}

  HB_INLINE void evaluate() { home_[0] = log_density(model_, points_.current, points_.spare); }

  HB_INLINE void walk(Tally& accepted, Tally& defined) {
    Thinning thinning = job_.thinning;
    const int end = job_.first_step + job_.steps;
    HB_KEEP_ROLLED
    for (int first = job_.first_step; first < end; first += 2) {
      Dice dice({job_.seed, static_cast<std::uint32_t>(first) / 2}, job_.stream, chain_);
      const auto take = [&](int done) {
        step(dice);
        const int number = done - job_.first_step + job_.steps_kept;
        if (job_.draws != nullptr && thinning.keeps(number)) keep(number % thinning.slots);
      };
      if constexpr (IsPlain && Model::kVariables == 1) {
        // Unrolled, it is known which random words are left at each point.
        take(first + 1);
        if (first + 1 < end) take(first + 2);
      } else {
        HB_KEEP_ROLLED
        for (int done = first; done < first + 2 && done < end; ++done) take(done + 1);
      }
    }
    points_.save();
    home_[0] = height_;
    if (kIsReciprocal) evaluate();
    accepted += accepted_.total(job_.chains - chain_);
    defined += defined_.total(job_.chains - chain_);
  }

 private:
  using Variables = Points<Model::kVariables>;
  static constexpr int kAll = -1;
  static constexpr bool kIsReciprocal = std::is_same_v<Model, Cauchy>;

  /// The log density, or the reciprocal of the density.
  [[nodiscard]] HB_INLINE Real height_of(const decltype(Variables::current)& x) const {
    if constexpr (kIsReciprocal) {
      return model_.reciprocal(x);
    } else {
      return log_density(model_, x, points_.spare);
    }
  }

  /// `which` is a variable or kAll. Code for one is shared by all, and so tests each in turn.
  template <class Body>
  HB_INLINE void for_variables(int which, const Body& body) {
    points_.for_each([&](int i) {
      if (which == kAll || which == i) body(i);
    });
  }

  HB_INLINE void step(Dice& dice) {
    const bool by_coordinate = !IsPlain && job_.by_coordinate;
    if (by_coordinate)
      for_variables(kAll, [&](int i) { points_.proposed[i] = points_.current[i]; });
    HB_KEEP_ROLLED
    for (int turn = 0; turn < (by_coordinate ? points_.size() : 1); ++turn) {
      update(by_coordinate ? turn : kAll, dice);
    }
  }

  HB_INLINE void update(int which, Dice& dice) {
    Real hastings = 0;
    const bool is_exact = redraw(which, dice);
    if (!is_exact) propose_for(which, dice, hastings);
    const Real proposed = height_of(points_.proposed);
    const Truth is_defined = kIsReciprocal ? proposed < kRealInfinity : is_finite(proposed);
    Truth moves = is_defined;
    if constexpr (kIsReciprocal) {
      moves = dice.uniform() * proposed < height_;
    } else if (!is_exact) {
      const Real log_ratio =
          IsPlain ? proposed - height_ : fma(job_.coldness, proposed - height_, hastings);
      moves = accepts(log_ratio, dice.log_uniform(), is_defined);
    }
    defined_.add(is_defined);
    accepted_.add(moves);
    height_ = select(moves, proposed, height_);
    for_variables(which, [&](int i) {
      points_.current[i] = select(moves, points_.proposed[i], points_.current[i]);
      if (which != kAll) points_.proposed[i] = points_.current[i];
    });
    if (is_adapting()) own_size(which) *= select(moves, job_.growth, job_.shrinkage);
  }

  /// Proposes from the model's exact conditional, if it has one for this variable.
  HB_INLINE bool redraw(int which, Dice& dice) {
    if constexpr (requires { model_.redraw(0, points_.proposed, dice); }) {
      return which != kAll && job_.coldness == 1 && model_.redraw(which, points_.proposed, dice);
    }
    return false;
  }

  HB_INLINE void propose_for(int which, Dice& dice, Real& hastings) {
    const auto& from = points_.current;
    auto& to = points_.proposed;
    if constexpr (!IsPlain && requires { model_.propose(from, to, dice); }) {
      if (job_.move == Move::own) {
        to = from;
        hastings = model_.propose(from, to, dice);
        return;
      }
    }
    const int n = points_.size();
    const Real multiplier = is_adapting() ? own_size(which) : Real(1);
    if (n > 1 && which == kAll && job_.is_correlated) return walk_together(dice, multiplier);
    for_variables(which, [&](int i) {
      const Real size = job_.factor[i * n + i];
      to[i] = IsPlain ? fma(size, walk_noise(job_.move, dice), from[i])
                      : propose(job_.move, from[i], size * multiplier, dice, hastings);
    });
  }

  HB_INLINE void walk_together(Dice& dice, const Real& multiplier) {
    const int n = points_.size();
    auto& to = points_.proposed;
    for_variables(kAll, [&](int i) { to[i] = dice.normal(); });
    // From the last row up, so that the noise of the earlier variables is still there.
    for_variables(kAll, [&](int from_last) {
      const int i = n - 1 - from_last;
      Real sum = 0;
      for (int j = 0; j <= i; ++j) sum = fma(job_.factor[i * n + j], to[j], sum);
      to[i] = fma(multiplier, sum, points_.current[i]);
    });
  }

  [[nodiscard]] HB_INLINE bool is_adapting() const {
    return !IsPlain && job_.sizes.values != nullptr;
  }
  [[nodiscard]] HB_INLINE Real& own_size(int which) const {
    return Rows(job_.sizes, chain_, 0, points_.size())[which == kAll ? 0 : which];
  }

  HB_INLINE void keep(std::int64_t slot) {
    for_variables(kAll, [&](int i) {
      const std::int64_t row = slot * points_.size() + i;
      *reinterpret_cast<Real*>(job_.draws + row * ChainRows::padded(job_.chains) + chain_) =
          points_.current[i];
    });
  }

  const StepChains& job_;
  const Model& model_;
  int chain_;
  Variables points_;
  Rows home_;  ///< Of the log density.
  Real height_;
  Counter accepted_;
  Counter defined_;
};

template <class Model, class Team>
HB_INLINE void work(const StepChains& job, const Model& model, int tile, const Team& team) {
  const bool is_plain = job.move <= Move::normal && !job.by_coordinate &&
                        job.sizes.values == nullptr && job.coldness == 1;
  Tally accepted{};
  Tally defined{};
  team.for_each(StepChains::kTileChains, [&](int i) {
    const int chain = (job.tiles_before + tile) * StepChains::kTileChains + i;
    if (i % kRealLanes != 0 || chain >= job.chains) return;
    if (job.steps == 0) return Walkers<Model, false>(job, model, chain).evaluate();
    if constexpr (std::is_same_v<Model, Classic>) {
      if (is_plain && model.kind == Classic::Kind::cauchy) {
        const Cauchy cauchy{model};
        return Walkers<Cauchy, true>(job, cauchy, chain).walk(accepted, defined);
      }
    }
    if (is_plain) return Walkers<Model, true>(job, model, chain).walk(accepted, defined);
    Walkers<Model, false>(job, model, chain).walk(accepted, defined);
  });
  team.add(job.counts->accepted, accepted);
  team.add(job.counts->defined, defined);
}

}  // namespace heatbath::HB_LANES
