#pragma once

// Elementary functions in double precision, which give the same bits on every back end. They are
// Taylor series on reduced ranges, within 1e-15 of the truth, relatively, unless they say
// otherwise, and they treat zeros, infinities and NaN as the C library does.

#include <cstdint>
#include <limits>
#include <numbers>

#include "kernels/lanes/real.hpp"

namespace heatbath::HB_LANES {

inline constexpr double kRealInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kNotANumber = std::numeric_limits<double>::quiet_NaN();

namespace doubles {

/// ln 2 as the sum of two doubles.
inline constexpr double kLn2 = std::numbers::ln2;
inline constexpr double kLn2Rest = 2.3190468138462996e-17;

/// Adding this rounds a number below 2^51 to a whole one, and leaves that in the low bits.
inline constexpr double kRounder = 0x1.8p52;

template <class A, class B, class C>
HB_INLINE Double fma(A a, B b, C c) {
  return fused_multiply_add(splat<Double>(a), splat<Double>(b), splat<Double>(c));
}
HB_INLINE DoubleBits bits_of(Double x) { return __builtin_bit_cast(DoubleBits, x); }
HB_INLINE Double of_bits(DoubleBits x) { return __builtin_bit_cast(Double, x); }
HB_INLINE Double abs(Double x) { return of_bits(bits_of(x) & ~(std::uint64_t{1} << 63)); }

constexpr double factorial(int n) {
  double product = 1;
  for (int i = 2; i <= n; ++i) product *= i;
  return product;
}

/// 1 / First! + x / (First + Step)! + x^2 / (First + 2 Step)! and so on, up to 1 / Last!.
template <int First, int Step, int Last>
HB_INLINE Double factorial_series(Double x) {
  constexpr double kTerm = 1 / factorial(First);
  if constexpr (First == Last) {
    return splat<Double>(kTerm);
  } else {
    return fma(factorial_series<First + Step, Step, Last>(x), x, kTerm);
  }
}

HB_INLINE Double exp(Double x) {
  const Double bounded = x < -750 ? splat<Double>(-750.0) : (x > 750 ? splat<Double>(750.0) : x);
  const Double shifted = fma(bounded, std::numbers::log2e, kRounder);
  const Double twos = shifted - kRounder;
  const Double rest = fma(twos, -kLn2Rest, fma(twos, -kLn2, bounded));
  // The power of two is applied in halves, so that each is a normal number.
  const DoubleBits biased = bits_of(shifted) + 2046;
  const DoubleBits half = (biased & 0xFFF) >> 1;
  return factorial_series<0, 1, 13>(rest) * of_bits(half << 52) * of_bits((biased - half) << 52);
}

/// For positive, normal, finite x: the logarithm of x 2^-twos.
HB_INLINE Double log_of_normal(Double x, Double twos) {
  constexpr std::uint64_t kRootHalf = 0x3FE6A09E667F3BCD;
  constexpr std::uint64_t kOne = 0x3FF0000000000000;
  const DoubleBits raised = bits_of(x) + (kOne - kRootHalf);
  const Double exponent = of_bits(raised >> 52 | 0x4330000000000000) - (0x1p52 + 1023 + twos);
  const Double mantissa = of_bits((raised & 0x000FFFFFFFFFFFFF) + kRootHalf);
  // log m = 2 atanh s, and |s| < 0.172.
  const Double s = (mantissa - 1) / (mantissa + 1);
  // Two series in s^4 run side by side, so that each waits half as long.
  const Double square = s * s;
  auto even = splat<Double>(2.0 / 17);
  auto odd = splat<Double>(2.0 / 19);
  HB_UNROLL
  for (int power = 13; power > 0; power -= 4) {
    even = fma(even, square * square, 2.0 / power);
    odd = fma(odd, square * square, 2.0 / (power + 2));
  }
  return fma(exponent, kLn2, fma(odd, square, even) * s);
}

HB_INLINE Double log(Double x) {
  const DoubleMask is_tiny = x < 0x1p-1022;
  const DoubleMask is_unusual = is_tiny || !(x < kRealInfinity);
  if (!any(__builtin_bit_cast(Mask, is_unusual))) {
    return log_of_normal(x, Double{});
  }
  const Double usual = log_of_normal(is_tiny ? x * 0x1p54 : x, is_tiny ? 54 + Double{} : Double{});
  const Double at_most_zero = x == 0 ? splat<Double>(-kRealInfinity) : splat<Double>(kNotANumber);
  return x > 0 ? (x < kRealInfinity ? usual : x) : at_most_zero;
}

/// sin(x + quarters pi / 2), within 1e-15 absolutely for |x| up to 1e15, and NaN beyond.
HB_INLINE Double sin_ahead(Double x, std::uint64_t quarters) {
  const Double shifted = fma(x, 2 / std::numbers::pi, kRounder);
  const Double turns = shifted - kRounder;
  const Double rest = fma(turns, -6.123233995736766e-17, fma(turns, -std::numbers::pi / 2, x));
  const DoubleBits quadrant = bits_of(shifted) + quarters;
  const Double size = (quadrant & 1) != 0 ? factorial_series<0, 2, 16>(-rest * rest)
                                          : rest * factorial_series<1, 2, 17>(-rest * rest);
  return abs(x) <= 1e15 ? of_bits(bits_of(size) ^ quadrant >> 1 << 63) : splat<Double>(kNotANumber);
}

}  // namespace doubles

HB_INLINE Real abs(const Real& x) {
  return each_part([](Double part) { return doubles::abs(part); }, x);
}
HB_INLINE Real sqrt(const Real& x) {
  return each_part([](Double part) { return sqrt(part); }, x);
}
HB_INLINE Real exp(const Real& x) {
  return part_by_part([](Double part) { return doubles::exp(part); }, x);
}
HB_INLINE Real log(const Real& x) {
  return part_by_part([](Double part) { return doubles::log(part); }, x);
}
HB_INLINE Real sin(const Real& x) {
  return part_by_part([](Double part) { return doubles::sin_ahead(part, 0); }, x);
}
HB_INLINE Real cos(const Real& x) {
  return part_by_part([](Double part) { return doubles::sin_ahead(part, 1); }, x);
}

HB_INLINE Truth is_finite(const Real& x) { return abs(x) < kRealInfinity; }

/// These two are NaN if either argument is.
HB_INLINE Real min(const Real& a, const Real& b) {
  return select(a < b, a, select(b <= a, b, a + b));
}
HB_INLINE Real max(const Real& a, const Real& b) { return -min(-a, -b); }

/// For x >= 0. The error grows by 2e-16 |y log x|.
HB_INLINE Real pow(const Real& x, const Real& y) { return exp(select(abs(y) <= 0, 0, y * log(x))); }

HB_INLINE Real log1p(const Real& x) {
  const Real sum = 1 + x;
  return log(sum) + select((sum > 0) & (sum < 4), (x - (sum - 1)) / sum, 0);
}

/// Within 1e-15 absolutely.
HB_INLINE Real tanh(const Real& x) { return 1 - 2 / (1 + exp(2 * x)); }

/// log(exp(a) + exp(b)), which does not overflow.
HB_INLINE Real logaddexp(const Real& a, const Real& b) {
  const Real greater = max(a, b);
  return select(is_finite(greater), greater + log1p(exp(-abs(a - b))), greater);
}

/// For x >= 0, and NaN below. Within 1e-14 absolutely or 1e-15 relatively.
HB_INLINE Real lgamma(const Real& x) {
  // Stirling's series, at x + 12 if x is less than 12.
  constexpr int kShift = 12;
  const Truth is_small = x < kShift;
  // The factors x + i and x + 11 - i pair up.
  const Real outer = x * (x + (kShift - 1));
  Real product = outer;
  HB_UNROLL
  for (int i = 1; i < kShift / 2; ++i) product *= outer + i * (kShift - 1 - i);
  const Real z = select(is_small, x + kShift, x);
  const Real inverse = 1 / z;
  Real series = -691.0 / 360360;
  for (const double term : {1.0 / 1188, -1.0 / 1680, 1.0 / 1260, -1.0 / 360, 1.0 / 12}) {
    series = fma(series, inverse * inverse, term);
  }
  constexpr double kLogRootTwoPi = 0.91893853320467274;
  const Real stirling = fma(z - 0.5, log(z) - 1, fma(series, inverse, kLogRootTwoPi - 0.5));
  return stirling - log(select(x < 0, x, select(is_small, product, 1)));
}

}  // namespace heatbath::HB_LANES
