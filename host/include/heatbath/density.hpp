#pragma once

// Sampling a density of your own, written once and compiled for SIMD and CUDA. See docs/mh.md.
// Only a target that has been given to heatbath_add_density() in CMake may include this.

#include <memory>
#include <type_traits>

#include "heatbath/mh.hpp"
#include "kernels/jobs/chains.hpp"

/// Goes before each member of a model that the chains call.
#define HEATBATH_LANES HB_INLINE

namespace heatbath {

// NOLINTBEGIN(readability-named-parameter,readability-redundant-declaration)
// clang-format off
namespace scalar { template <class> void step_chains(const StepChains&, const void*, int); }
namespace avx2 { template <class> void step_chains(const StepChains&, const void*, int); }
namespace avx512 { template <class> void step_chains(const StepChains&, const void*, int); }
namespace neon { template <class> void step_chains(const StepChains&, const void*, int); }
namespace gpu { template <class> void step_chains(const StepChains&, const void*, void*); }
// clang-format on
// NOLINTEND(readability-named-parameter,readability-redundant-declaration)

template <class Model>
inline constexpr ChainRules kRulesOf {
  .scalar = scalar::step_chains<Model>,
#if defined(__x86_64__)
  .avx2 = avx2::step_chains<Model>, .avx512 = avx512::step_chains<Model>,
#elif defined(__aarch64__)
  .neon = neon::step_chains<Model>,
#endif
#ifdef HEATBATH_HAS_CUDA
  .gpu = gpu::step_chains<Model>,
#endif
};

/// Its `propose` is ambiguous if the model has one too, whatever that takes.
struct AnyProposal {
  int propose;
};
template <class Model>
struct WithProposal : Model, AnyProposal {};  // NOLINT(misc-multiple-inheritance)
template <class Model>
concept LacksProposal = requires {
  &WithProposal<Model>::propose;
};

/// A model is plain data, which is copied to the GPU, with `kVariables` and these const members.
/// `x` is an array of lanes, which take arithmetic, comparisons, select() and the usual functions.
///
///   auto log_density(const auto& x)
///   auto propose(const auto& from, auto& to, auto& dice)   optional; returns
///                                                          log q(from | to) - log q(to | from)
///   bool redraw(int i, auto& x, auto& dice)                optional; draws x[i] given the others,
///                                                          or returns false for an MH step
///
/// `dice` has uniform(), normal() and gamma(shape).
template <class Model>
CompiledDensity compiled(const Model& model) {
  static_assert(std::is_trivially_copyable_v<Model>, "a model is copied to the GPU byte by byte");
  static_assert(Model::kVariables >= 1 && Model::kVariables <= kMaxVariables);
  return {.variables = Model::kVariables,
          .has_proposal = !LacksProposal<Model>,
          .rules = &kRulesOf<Model>,
          .model = std::make_shared<const Model>(model)};
}

}  // namespace heatbath
