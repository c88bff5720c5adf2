#pragma once

#include <cstdint>
#include <limits>

// HB_INLINE is for code over lanes, which a back end flattens into one function for each job.
// HB_SHARED_INLINE is for code outside the lanes' namespaces. It is always inlined, so that no copy
// compiled for one instruction set can be linked into code for another.
#ifdef __CUDACC__
#define HB_INLINE __device__ __forceinline__
#define HB_SHARED_INLINE __host__ __device__ __forceinline__
#define HB_CONSTANT __device__ constexpr
#define HB_UNROLL _Pragma("unroll")
#define HB_UNROLL_ON_GPU HB_UNROLL
#define HB_UNROLL_FOUR_ON_GPU _Pragma("unroll 4")
#define HB_KEEP_ROLLED _Pragma("unroll 1")
#else
#define HB_INLINE inline
#define HB_SHARED_INLINE [[gnu::always_inline]] inline
#define HB_CONSTANT inline constexpr
#define HB_UNROLL _Pragma("GCC unroll 32")
// A GPU keeps an array in registers only if the loop over it is unrolled. A CPU has too few
// registers for that, and runs a short loop from its cache of decoded instructions.
#define HB_UNROLL_ON_GPU _Pragma("GCC unroll 1")
#define HB_UNROLL_FOUR_ON_GPU
#define HB_KEEP_ROLLED
#endif

namespace heatbath {

/// The most lanes of any back end. Loops over lanes run a multiple of it.
inline constexpr int kMaxLanes = 16;

/// A byte times this is that byte four times over.
inline constexpr std::uint32_t kEachByte = 0x01010101;

inline constexpr float kInfinity = std::numeric_limits<float>::infinity();

/// A pointer to a back end's memory, with its origin hidden, so that nvcc keeps it in a register
/// and steps from it instead of working every address out afresh.
template <class T>
HB_SHARED_INLINE T* held(T* pointer) {
#ifdef __CUDA_ARCH__
  asm("" : "+l"(pointer));
  __builtin_assume(__isGlobal(pointer));
#endif
  return pointer;
}

template <class Integer>
HB_SHARED_INLINE constexpr Integer ceil_div(Integer count, int divisor) {
  return (count + divisor - 1) / divisor;
}

/// The count for a loop over lanes that takes up to `most` of the `left` that remain.
HB_SHARED_INLINE constexpr int next_part(int left, int most) {
  return left < most ? ceil_div(left, kMaxLanes) * kMaxLanes : most;
}

}  // namespace heatbath
