#pragma once

#include <array>

#include "kernels/jobs/chains.hpp"
#include "kernels/lanes/real_math.hpp"

namespace heatbath::HB_LANES {

/// Consecutive rows of the chains in a Real's lanes.
class Rows {
 public:
  HB_INLINE Rows(const ChainRows& state, int chain, int first, int count)
      : first_(state.values + state.index(chain, first)), count_(count) {}

  [[nodiscard]] HB_INLINE int size() const { return count_; }
  HB_INLINE Real& operator[](int row) const {
    return *reinterpret_cast<Real*>(first_ + row * ChainRows::kBlockChains);
  }

 private:
  double* first_;
  int count_;
};

/// The chains' points and proposals: in registers if the number of variables is known.
template <int Variables>
struct Points {
  HB_INLINE Points(const ChainRows& state, int chain)
      : home(state, chain, 0, Variables), spare(state, chain, 0, 0) {
    HB_UNROLL
    for (int i = 0; i < Variables; ++i) current[i] = home[i];
  }

  [[nodiscard]] HB_INLINE static constexpr int size() { return Variables; }

  template <class Body>
  HB_INLINE static void for_each(const Body& body) {
    HB_UNROLL
    for (int i = 0; i < Variables; ++i) body(i);
  }

  HB_INLINE void save() const {
    for_each([&](int i) { home[i] = current[i]; });
  }

  Rows home;
  Rows spare;
  std::array<Real, Variables> current;
  std::array<Real, Variables> proposed;
};

template <>
struct Points<0> {
  HB_INLINE Points(const ChainRows& state, int chain)
      : current(state, chain, 0, state.variables),
        proposed(state, chain, state.first_spare_row(), state.variables),
        spare(state, chain, state.first_spare_row() + state.variables, 0) {}

  [[nodiscard]] HB_INLINE int size() const { return current.size(); }

  template <class Body>
  HB_INLINE void for_each(const Body& body) const {
    HB_KEEP_ROLLED
    for (int i = 0; i < size(); ++i) body(i);
  }

  HB_INLINE void save() const {}

  Rows current;
  Rows proposed;
  Rows spare;
};

}  // namespace heatbath::HB_LANES
