#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "heatbath/diagnostics.hpp"
#include "heatbath/run.hpp"

namespace heatbath {

inline constexpr int kMaxVariables = 32;

/// "cauchy", "rayleigh:4" and so on. docs/mh.md lists them.
struct NamedDensity {
  std::string name;
};

/// A log density up to a constant, such as "-(x^2 + y^2)/2". docs/mh.md has the grammar.
struct Expression {
  std::string text;
};

struct ChainRules;

/// From compiled(), in density.hpp.
struct CompiledDensity {
  int variables;
  bool has_proposal;
  const ChainRules* rules;
  std::shared_ptr<const void> model;
};

using Density = std::variant<NamedDensity, Expression, CompiledDensity>;

struct Proposal {
  enum class Kind {
    adapted,     ///< A normal random walk, whose size and covariance are found before any draw
    uniform,     ///< x + size u, with u from -1 to 1
    normal,      ///< x + size z
    log_normal,  ///< x exp(size z), for positive variables
    chi_square,  ///< With x degrees of freedom, for positive variables
    own,         ///< A compiled model's propose()
  };

  Kind kind = Kind::adapted;
  double size = 1;
};

struct MhOptions {
  Density density;

  /// In the order of `start` and the results. By default an expression's are in alphabetical order.
  std::vector<std::string> names;

  Proposal proposal;

  /// A step redraws each variable in turn, by its exact conditional where a model has one (Gibbs).
  bool by_coordinate = false;

  /// Where every chain starts, or with an adapted proposal where the adaptation does. By default
  /// the starts are dispersed, so that a missed mode shows.
  std::vector<double> start;

  /// Its sweeps are steps.
  Effort effort;

  /// The most draws to keep of each variable, over all chains; but each chain keeps at least one.
  std::optional<std::int64_t> max_draws;

  RunOptions run;
};

/// Where a tail is too heavy for a variance, the mean, its error and the sd are NaN.
struct Variable : Diagnostics {
  std::string name;
  bool converged;
};

struct MhResult {
  std::vector<Variable> variables;
  bool converged = false;

  std::vector<double> draws;  ///< [chain][draw][variable]. The estimates are of these.
  std::int64_t draws_a_chain = 0;
  std::int64_t thinning = 1;  ///< The steps from one draw to the next.

  double acceptance = 0;        ///< The share of proposals taken, after the warm-up.
  std::uint64_t undefined = 0;  ///< Those rejected because their log density was NaN or infinite.
  double steps_per_ns = 0;      ///< Of all chains, over the warm-up and the steps.
  RunReport run;
};

/// Samples a density. Throws InputError for a bad density, start or option.
MhResult mh(const MhOptions& options);

struct Mode {
  std::vector<std::string> names;
  std::vector<double> point;
  double log_density = 0;
  bool converged = false;  ///< Whether the density had stopped rising.
  RunReport run;
};

/// Seeks the greatest density by simulated annealing, with an adapted proposal. The chains are
/// separate tries, and the steps the length of their schedule. Throws as mh() does.
Mode find_mode(const MhOptions& options);

/// The options' log density at some points, [point][variable], on the CPU.
std::vector<double> log_densities(const MhOptions& options, const std::vector<double>& points);

}  // namespace heatbath
