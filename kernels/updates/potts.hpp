#pragma once

// The heat-bath update of a lattice of labels, four sites a lane.

#include <array>

#include "kernels/jobs/potts.hpp"
#include "kernels/lanes/distributions.hpp"
#include "kernels/updates/pair_costs.hpp"
#include "kernels/updates/strips.hpp"

namespace heatbath::HB_LANES {

/// Labels are weighed this many at a time, so that any number of them needs only registers.
inline constexpr int kLabelsAtOnce = 8;
using LabelValues = std::array<Float, kLabelsAtOnce>;

/// The draw of one site from weights that come a few at a time. Each few replace the label so far
/// in proportion to their share of the weight so far.
struct LabelDraw {
  Float total;
  Bits label;

  /// `sums` are the running sums of the weights of the labels from `first`, starting at `total`.
  HB_INLINE void consider(int first, const LabelValues& sums, Bits bits) {
    const Bits outcome = categorical(sums, bits) + static_cast<std::uint32_t>(first);
    label = first == 0 ? outcome : (uniform(bits) * sums.back() > total ? outcome : label);
    total = sums.back();
  }
};

/// Redraws a strip. `weigh(i, unary, first, count, words, draws)` has the draws of the word's slots
/// consider `count` labels from `first`, whose unary values start at `unary` unless that is null.
/// A first full set may have code of its own, which has less to do.
template <bool PeelsFirst, class Weigh>
HB_INLINE void draw_labels(const LabelJob& job, const StripLanes& lanes, const Weigh& weigh) {
  const Random random = lanes.random(job.clock, job.stream);
  lanes.walk_with<1>(random, [&](int i, const std::array<RandomWords, 1>& first_block) {
    std::array<LabelDraw, kLabelsAWord> draws;
    HB_UNROLL
    for (LabelDraw& draw : draws) draw = {Float{}, Bits{}};
    const float* unary =
        job.unary == nullptr ? nullptr : lanes.in_blocks(job.unary, job.labels * kLabelsAWord, i);
    const auto consider = [&](int first, int count) {
      weigh(i, unary == nullptr ? nullptr : unary + first * kLabelsAWord * kMaxLanes, first, count,
            first == 0 ? first_block[0] : random.ahead(i)(first), draws);
    };
    int first = 0;
    if (PeelsFirst && job.labels >= kLabelsAtOnce) {
      consider(0, kLabelsAtOnce);
      first = kLabelsAtOnce;
    }
    HB_KEEP_ROLLED
    for (; first < job.labels; first += kLabelsAtOnce) {
      consider(first, job.labels - first < kLabelsAtOnce ? job.labels - first : kLabelsAtOnce);
    }
    lanes.write(i,
                draws[0].label | draws[1].label << 8 | draws[2].label << 16 | draws[3].label << 24);
  });
}

/// The unary values of `count` labels at each slot of a word, or `otherwise` if there are none.
class Unaries {
 public:
  HB_INLINE Unaries(const float* values, int count, float otherwise)
      : values_(values), otherwise_(otherwise) {
    HB_UNROLL
    for (int row = 0; row < kEarly; ++row) {
      early_[row] = row < count * kLabelsAWord ? read(row) : Float{};
    }
  }

  HB_INLINE Float operator()(int label, int slot) const {
    const int row = label * kLabelsAWord + slot;
    return kLoadsEarly ? early_[row] : read(row);
  }

 private:
  static constexpr int kEarly = kLoadsEarly ? kLabelsAtOnce * kLabelsAWord : 0;

  [[nodiscard]] HB_INLINE Float read(int row) const {
    if (values_ == nullptr) return splat<Float>(otherwise_);
    // Narrow vectors read a block in several passes, which hides from a CPU that it is a stream.
    if constexpr (kLanes > 1 && kLanes < kMaxLanes) {
      __builtin_prefetch(values_ + row * kMaxLanes + 1024);
    }
    return load(values_ + row * kMaxLanes);
  }

  const float* values_;
  float otherwise_;
  std::array<Float, kEarly> early_;
};

/// For each label from `first`, how many neighbours of each slot have it, in the slot's byte.
HB_INLINE std::array<Bits, kLabelsAtOnce> count_alike(const StripLanes& lanes, int degree, int i,
                                                      int first) {
  std::array<Bits, kLabelsAtOnce> alike;
  const auto add = [&](int n, bool is_first) {
    // A missing neighbour reads as 255, which is no label here.
    const std::uint32_t missing = lanes.stencil().is_simple ? 0 : ~lanes.link(n).present();
    const Bits around = (lanes.neighbours(n, i) | missing) ^ first * kEachByte;
    HB_UNROLL
    for (int k = 0; k < kLabelsAtOnce; ++k) {
      alike[k] =
          count_equal_bytes(is_first ? Bits{} : alike[k], around, splat<Bits>(k * kEachByte));
    }
  };
  add(0, true);
  add(1, false);
  for (int n = 2; n < degree; n += 2) {
    add(n, false);
    add(n + 1, false);
  }
  return alike;
}

/// The usual strip is compiled with no test for the others: it is simple, with four neighbours and
/// unary weights.
template <bool IsUsual>
HB_INLINE void draw_potts(const DrawPotts& job, const StripLanes& lanes) {
  const LabelBath& bath = job.baths[lanes.beta()];
  const int degree = IsUsual ? 4 : job.lattices.degree;
  draw_labels<IsUsual>(
      job, lanes,
      [&](int i, const float* unary, int first, int count, const RandomWords& words, auto& draws) {
        if (IsUsual && unary == nullptr) __builtin_unreachable();
        const Unaries weights(unary, count, 1);
        const auto alike = count_alike(lanes, degree, i, first);
        HB_UNROLL
        for (int slot = 0; slot < kLabelsAWord; ++slot) {
          LabelValues sums;
          Float total = draws[slot].total;
          HB_UNROLL
          for (int k = 0; k < kLabelsAtOnce; ++k) {
            if (k < count) {
              Float factor = one_of_eight(bath.ones.data(), alike[k] >> 8 * slot);
              if (degree >= 8)
                factor *= one_of_eight(bath.eights.data(), alike[k] >> (8 * slot + 3));
              total = fma(factor, weights(k, slot), total);
            }
            sums[k] = total;
          }
          draws[slot].consider(first, sums, words[slot]);
        }
      });
}

template <class Team>
HB_INLINE void work(const DrawPotts& job, int tile, const Team& team) {
  for_each_strip(job, tile, team, [&](const StripLanes& lanes) {
    if (lanes.stencil().is_simple && job.lattices.degree == 4 && job.unary != nullptr) {
      draw_potts<true>(job, lanes);
    } else {
      draw_potts<false>(job, lanes);
    }
  });
}

/// 2^x for x <= 0, and exactly 0 if that is below 2^-115 or x is NaN.
HB_INLINE Float weight_of(Float x) {
  const Float power = exp2(x);  // Outside the choice, or a GPU would branch.
  return x > -115.0F ? power : Float{};
}

template <class Team>
HB_INLINE void work(const WeighCosts& job, int tile, const Team& team) {
  const std::int64_t first = std::int64_t{tile} * WeighCosts::kTileValues;
  const std::int64_t left = job.count - first;
  team.for_each(left < WeighCosts::kTileValues ? left : WeighCosts::kTileValues, [&](int i) {
    store(job.values + first + i, weight_of(-kLog2E * load(job.values + first + i)));
  });
}

/// The cost of each label from `first` at each slot. Those past `count` are infinite.
HB_INLINE std::array<LabelValues, kLabelsAWord> costs_at(const DrawByCost& job,
                                                         const StripLanes& lanes, int i,
                                                         const float* unary, int first, int count) {
  const Unaries own_costs(unary, count, 0);
  std::array<LabelValues, kLabelsAWord> costs{};
  HB_KEEP_ROLLED
  for (int n = 0; n < job.lattices.degree; ++n) {
    const Bits around = lanes.neighbours(n, i);
    const std::uint32_t present = lanes.link(n).present();
    HB_UNROLL
    for (int slot = 0; slot < kLabelsAWord; ++slot) {
      if ((present >> 8 * slot & 1) == 0) continue;
      add_pair_costs(job.pair, first, around >> 8 * slot & 255, costs[slot]);
    }
  }
  const float beta = job.baths[lanes.beta()].beta;
  HB_UNROLL
  for (int slot = 0; slot < kLabelsAWord; ++slot) {
    HB_UNROLL
    for (int k = 0; k < kLabelsAtOnce; ++k) {
      Float& cost = costs[slot][k];
      cost = k >= count ? splat<Float>(kInfinity) : fma(beta, cost, own_costs(k, slot));
    }
  }
  return costs;
}

/// Has the draw of a site consider labels by their costs. Weights are relative to the least cost so
/// far, so that the greatest is 1.
HB_INLINE void consider_costs(LabelDraw& draw, Float& least_so_far, int first, LabelValues costs,
                              float scale, Bits bits) {
  Float least = first == 0 ? costs[0] : least_so_far;
  HB_UNROLL
  for (int k = 0; k < kLabelsAtOnce; ++k) least = costs[k] < least ? costs[k] : least;
  if (first > 0) draw.total *= weight_of((least - least_so_far) * scale);
  least_so_far = least;

  LabelValues sums;
  Float total = draw.total;
  HB_UNROLL
  for (int k = 0; k < kLabelsAtOnce; ++k) sums[k] = total += weight_of((least - costs[k]) * scale);
  draw.consider(first, sums, bits);
}

template <class Team>
HB_INLINE void work(const DrawByCost& job, int tile, const Team& team) {
  const float scale = job.coldness * kLog2E;
  for_each_strip(job, tile, team, [&](const StripLanes& lanes) {
    std::array<Float, kLabelsAWord> least{};
    const auto weigh = [&](int i, const float* unary, int first, int count,
                           const RandomWords& words, auto& draws) {
      const auto costs = costs_at(job, lanes, i, unary, first, count);
      HB_UNROLL
      for (int slot = 0; slot < kLabelsAWord; ++slot) {
        consider_costs(draws[slot], least[slot], first, costs[slot], scale, words[slot]);
      }
    };
    draw_labels<false>(job, lanes, weigh);
  });
}

}  // namespace heatbath::HB_LANES
