#pragma once

#include <numbers>

#include "kernels/jobs/chains.hpp"
#include "kernels/lanes/dice.hpp"

namespace heatbath::HB_LANES {

/// The step of a random walk, before it is scaled.
HB_INLINE Real walk_noise(Move move, Dice& dice) {
  return move == Move::uniform ? fma(dice.uniform(), 2, -1) : dice.normal();
}

/// log q(to | from), less a constant, where `to` is chi-square with `from` degrees of freedom.
HB_INLINE Real log_chi_square(const Real& to, const Real& from) {
  const Real shape = 0.5 * from;
  return (shape - 1) * log(to) - 0.5 * to - shape * std::numbers::ln2 - lgamma(shape);
}

/// Proposes one variable, and adds log q(from | to) - log q(to | from) to `hastings`.
HB_INLINE Real propose(Move move, const Real& from, const Real& size, Dice& dice, Real& hastings) {
  if (move == Move::chi_square) {
    const Real to = 2 * dice.gamma(0.5 * from);
    HB_UNROLL_ON_GPU
    for (int way = 0; way < 2; ++way) {
      const Real log_q = log_chi_square(way == 0 ? from : to, way == 0 ? to : from);
      hastings = fma(log_q, 1 - 2 * way, hastings);
    }
    return to;
  }
  const Real noise = walk_noise(move, dice);
  if (move != Move::log_normal) return fma(size, noise, from);
  hastings = fma(size, noise, hastings);
  return from * exp(size * noise);
}

}  // namespace heatbath::HB_LANES
