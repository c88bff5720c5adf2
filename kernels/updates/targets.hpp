#pragma once

// The log densities of the library's own models, up to constants.

#include "kernels/jobs/targets.hpp"
#include "kernels/updates/chain_state.hpp"

namespace heatbath::HB_LANES {

HB_INLINE Real standardised(const Classic& target, const Real& x) {
  return (x - target.location) * target.inverse_scale;
}

/// The Cauchy density is the reciprocal of a polynomial, so a walk on it needs no logarithm.
struct Cauchy : Classic {
  [[nodiscard]] HB_INLINE Real reciprocal(const std::array<Real, 1>& x) const {
    const Real z = standardised(*this, x[0]);
    return fma(z, z, 1);
  }
};

HB_INLINE Real log_density(const Classic& target, const std::array<Real, 1>& x,
                           const Rows& /*spare*/) {
  const Real z = standardised(target, x[0]);
  const Real normal = -0.5 * z * z;
  if (target.kind == Classic::Kind::normal) return normal;
  const bool is_cauchy = target.kind == Classic::Kind::cauchy;
  const Real logarithm = log(is_cauchy ? Cauchy{target}.reciprocal(x) : z);
  return is_cauchy ? -logarithm : normal + logarithm;
}

HB_INLINE Real apply(Program::Operation operation, const Real& a, const Real& b) {
  using enum Program::Operation;
  // clang-format off
  switch (operation) {
    case add: return a + b;
    case subtract: return a - b;
    case subtract_from: return b - a;
    case multiply: return a * b;
    case divide: return a / b;
    case divide_into: return b / a;
    case power: return pow(a, b);
    case least: return min(a, b);
    case greatest: return max(a, b);
    case below: return select(a < b, 1, select(a >= b, 0, kNotANumber));
    case at_most: return select(a <= b, 1, select(a > b, 0, kNotANumber));
    case logaddexp: return HB_LANES::logaddexp(a, b);
    case gate: return select(HB_LANES::abs(a) > 0, b, a);
    default: return b;
  }
  // clang-format on
}

HB_INLINE Real apply(Program::Operation operation, const Real& a) {
  using Operation = Program::Operation;
  // clang-format off
  switch (operation) {
    case Operation::negate: return -a;
    case Operation::square: return a * a;
    case Operation::abs: return abs(a);
    case Operation::sqrt: return sqrt(a);
    case Operation::exp: return exp(a);
    case Operation::log: return log(a);
    case Operation::log1p: return log1p(a);
    case Operation::lgamma: return lgamma(a);
    case Operation::sin: return sin(a);
    case Operation::cos: return cos(a);
    default: return tanh(a);
  }
  // clang-format on
}

HB_INLINE void execute(const Program::Instruction& next, const Rows& x, const Rows& temporaries,
                       Real& a) {
  if (next.operation == Program::Operation::store) {
    temporaries[next.index] = a;
  } else if (next.operation > Program::Operation::store) {
    a = apply(next.operation, a);
  } else {
    const Rows rows = next.source == Program::Source::variable ? x : temporaries;
    a = apply(next.operation, a,
              next.source == Program::Source::constant ? Real(next.constant) : rows[next.index]);
  }
}

HB_INLINE Real log_density(const Program& program, const Rows& x, const Rows& temporaries) {
  Real accumulator = 0;
  HB_KEEP_ROLLED
  for (int i = 0; i < program.length; ++i)
    execute(program.instructions[i], x, temporaries, accumulator);
  return accumulator;
}

}  // namespace heatbath::HB_LANES
