#pragma once

// Doubles over lanes. On a CPU a Real is several vectors, so that a long formula has independent
// work to overlap and an interpreter has enough to repay each instruction's dispatch.

#include <array>
#include <cstdint>

#include "kernels/lanes/lanes.hpp"

namespace heatbath::HB_LANES {

/// A Real has the lanes of so many Floats, in so many Doubles.
inline constexpr int kRealFloats = kLanes == 1 ? 1 : 4;
inline constexpr int kRealLanes = kRealFloats * kLanes;
inline constexpr int kRealParts = kRealLanes / kDoubleLanes;

using Floats = std::array<Float, kRealFloats>;

/// The result of a comparison, lane by lane.
struct Truth {
  std::array<DoubleMask, kRealParts> parts;
};

/// It takes C++'s arithmetic and comparisons, with Reals or plain numbers. It cannot be branched
/// on.
struct Real {
  Real() = default;
  HB_INLINE Real(double value) {
    HB_UNROLL
    for (Double& part : parts) part = splat<Double>(value);
  }

  std::array<Double, kRealParts> parts;
};

/// Applies a function of Doubles to every part.
template <class Result = Real, class Function, class... Arguments>
HB_INLINE Result each_part(const Function& function, const Arguments&... arguments) {
  Result result;
  HB_UNROLL
  for (int i = 0; i < kRealParts; ++i) result.parts[i] = function(arguments.parts[i]...);
  return result;
}

/// The same for a long function, whose code is not repeated.
template <class Function>
HB_INLINE Real part_by_part(const Function& function, Real x) {
  HB_UNROLL_ON_GPU
  for (int i = 0; i < kRealParts; ++i) x.parts[i] = function(x.parts[i]);
  return x;
}

#define HB_LANEWISE(Result, Argument, symbol)                                  \
  HB_INLINE Result operator symbol(const Argument& a, const Argument& b) {     \
    return each_part<Result>([](auto x, auto y) { return x symbol y; }, a, b); \
  }
HB_LANEWISE(Real, Real, +)
HB_LANEWISE(Real, Real, -)
HB_LANEWISE(Real, Real, *)
HB_LANEWISE(Real, Real, /)
HB_LANEWISE(Truth, Real, <)
HB_LANEWISE(Truth, Real, <=)
HB_LANEWISE(Truth, Real, >)
HB_LANEWISE(Truth, Real, >=)
HB_LANEWISE(Truth, Truth, &)
HB_LANEWISE(Truth, Truth, |)
#undef HB_LANEWISE

HB_INLINE Real operator-(const Real& x) {
  return each_part([](Double part) { return -part; }, x);
}
HB_INLINE Real& operator+=(Real& a, const Real& b) { return a = a + b; }
HB_INLINE Real& operator-=(Real& a, const Real& b) { return a = a - b; }
HB_INLINE Real& operator*=(Real& a, const Real& b) { return a = a * b; }

HB_INLINE Real select(const Truth& which, const Real& yes, const Real& no) {
  return each_part([](DoubleMask m, Double a, Double b) { return m ? a : b; }, which, yes, no);
}

/// a b + c with one rounding.
HB_INLINE Real fma(const Real& a, const Real& b, const Real& c) {
  return each_part([](Double x, Double y, Double z) { return fused_multiply_add(x, y, z); }, a, b,
                   c);
}

/// Whether any lane is true. It may only be used to skip work that would change nothing.
HB_INLINE bool any(const Truth& truth) {
  DoubleMask some = truth.parts[0];
  HB_UNROLL
  for (const DoubleMask& part : truth.parts) some |= part;
  return any(__builtin_bit_cast(Mask, some));
}

HB_INLINE Real to_real(const Floats& floats) {
  Real real;
  HB_UNROLL
  for (int i = 0; i < kRealFloats; ++i)
    to_doubles(floats[i], &real.parts[i * kLanes / kDoubleLanes]);
  return real;
}

/// How often something has been true in each lane.
class Counter {
 public:
  HB_INLINE void add(const Truth& truth) {
    HB_UNROLL
    for (int i = 0; i < kRealParts; ++i) parts_[i] = count_if(truth.parts[i], parts_[i]);
  }

  /// Over the first lanes.
  [[nodiscard]] HB_INLINE Tally total(int lanes) const {
    const auto counts = __builtin_bit_cast(std::array<std::uint64_t, kRealLanes>, parts_);
    std::uint64_t sum = 0;
    for (int lane = 0; lane < kRealLanes && lane < lanes; ++lane) sum += counts[lane];
    return Tally{sum};
  }

 private:
  std::array<DoubleBits, kRealParts> parts_{};
};

}  // namespace heatbath::HB_LANES
