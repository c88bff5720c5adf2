#pragma once

// Elementary functions that give the same bits on every back end. The polynomials are minimax
// fits, and each function is within 3e-7 of the truth, relatively, unless it says otherwise.

#include <array>

#include "kernels/lanes/lanes.hpp"

namespace heatbath::HB_LANES {

inline constexpr float kLn2 = 0.693147182F;
inline constexpr float kLog2E = 1.44269502F;

/// c0 + c1 x + c2 x^2 + ..., by Horner's rule.
template <class... Higher>
HB_INLINE Float polynomial(Float x, float constant, Higher... higher) {
  if constexpr (sizeof...(higher) == 0) {
    return splat<Float>(constant);
  } else {
    return fma(polynomial(x, higher...), x, constant);
  }
}

/// 2^x as power (1 + excess), where power is 2^round(x). |x| <= 126.
struct SplitPower {
  Float power;
  Float excess;
};
HB_INLINE SplitPower split_power(Float x) {
  // Adding this rounds x to a whole number and leaves it, with the exponent's bias, in the low
  // bits.
  constexpr float kRounder = 0x1.8p23F + 127;
  const Float rounded = x + kRounder;
  const Float rest = x - (rounded - kRounder);
  return {as_float(as_bits(rounded) << 23),
          rest * polynomial(rest, kLn2, 0.240226492F, 0.0555035733F, 0.00961823761F, 0.00133907353F,
                            0.000154035122F)};
}

/// |x| <= 126.
HB_INLINE Float exp2(Float x) {
  const SplitPower split = split_power(x);
  return fma(split.power, split.excess, split.power);
}

/// |x| <= 87. The error grows by 1e-7 |x|.
HB_INLINE Float exp(Float x) { return exp2(x * kLog2E); }

/// exp(x) - 1, with the range and error of exp().
HB_INLINE Float expm1(Float x) {
  const SplitPower split = split_power(x * kLog2E);
  return fma(split.power, split.excess, split.power - 1.0F);
}

/// 1 / (1 + exp(-x)), with the range and error of exp().
HB_INLINE Float logistic(Float x) { return 1.0F / (1.0F + exp(-x)); }

/// log(1 + x) for 1 + x between sqrt(1/2) and sqrt(2).
HB_INLINE Float log_near_one(Float x) {
  return fma(x * x,
             polynomial(x, -0.499999821F, 0.333339334F, -0.250025839F, 0.199634776F, -0.165517882F,
                        0.148836836F, -0.144268766F, 0.0897952318F),
             x);
}

/// For positive, normal x.
HB_INLINE Float log(Float x) {
  constexpr std::uint32_t kRootHalf = 0x3F3504F3;
  const Int exponent = as_int(as_bits(x) - kRootHalf) >> 23;
  const Float mantissa = as_float(as_bits(x) - (as_bits(exponent) << 23));
  return fma(to_float(exponent), kLn2, log_near_one(mantissa - 1.0F));
}

/// log(1 + x) for x > -1.
HB_INLINE Float log1p(Float x) { return x > -0.29F && x < 0.41F ? log_near_one(x) : log(1.0F + x); }

/// log2(1 + x) for x from 0 to 1, to within 2e-7 absolutely.
HB_INLINE Float log2_of_one_plus(Float x) {
  return x * polynomial(x, 1.4426899F, -0.721165776F, 0.47868368F, -0.347301036F, 0.241864651F,
                        -0.137521192F, 0.0520589016F, -0.00930913724F);
}

/// The cosine and sine of x quarter turns, |x| <= 1/2.
HB_INLINE std::array<Float, 2> cos_sin(Float x) {
  const Float square = x * x;
  return {polynomial(square, 1.0F, -1.23369706F, 0.25359863F, -0.0204083528F),
          x * polynomial(square, 1.57079637F, -0.64596349F, 0.0796802267F, -0.00460217707F)};
}

}  // namespace heatbath::HB_LANES
