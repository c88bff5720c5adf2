#pragma once

// Learning a model's potentials from samples. docs/fit.md describes the methods and the files.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "heatbath/array.hpp"
#include "heatbath/graph.hpp"
#include "heatbath/run.hpp"

namespace heatbath {

/// Joint states of a model's variables. In what they are read from, a row is a sample, and holds
/// state indices from 0, or -1 and +1 throughout. Anything else is an InputError with its place.
struct Samples {
  static Samples of(const ArrayView& rows, const FactorGraph& structure);

  /// Reads the text of a table, with or without a header and a column that numbers the rows.
  static Samples parse(std::string_view text, const FactorGraph& structure);

  std::vector<std::vector<int>> states;  ///< [variable][sample], from 0.
  bool were_spins = false;
  std::vector<std::string> notes;  ///< A line for each thing that could have been read otherwise.
};

enum class FitMethod {
  /// `exact` where that is cheap. Otherwise `pseudo`, and if chains find that it misses the
  /// samples, one of the others.
  automatic,
  pseudo,  ///< The greatest pseudo-likelihood.
  exact,   ///< The greatest likelihood, with expectations from variable elimination.
  chains,  ///< The greatest likelihood, with expectations from persistent chains.
};

struct FitOptions {
  FitMethod method = FitMethod::automatic;

  /// The fit loses penalty w^2 / 2 for each weight w, which keeps every weight finite.
  double penalty = 0.1;

  Effort effort;  ///< Of the persistent chains.
  RunOptions run;
};

struct Fitted {
  FactorGraph model;
  FitMethod method = FitMethod::pseudo;
  bool converged = false;

  std::size_t distinct_samples = 0;
  std::size_t weights = 0;
  std::size_t unseen_entries = 0;  ///< Table entries that no sample has.

  /// Means over the samples, in nats. Only `exact` knows the likelihood.
  double log_pseudo_likelihood = 0;
  std::optional<double> log_likelihood;

  /// With `pseudo`: a scope whose samples fall into groups that no change of one variable links.
  /// The pseudo-likelihood cannot weigh such groups, so the fit has not converged.
  std::vector<int> tied;

  /// If chains ran: how far fresh chains on the fitted model are from the samples, at the worst
  /// table entry or term, in standard errors of the samples. Over 4, the fit has not converged.
  std::optional<double> mismatch;
  int rungs = 1;  ///< Of the chains' tempering ladder.

  RunReport run;
};

/// Learns new tables on the scopes of `structure`, or new weights on its edges and variables. Its
/// own values are not used. A quadratic model that does not say what its states stand for becomes
/// one of spins if the samples were.
Fitted fit(const FactorGraph& structure, const Samples& samples, const FitOptions& options = {});

}  // namespace heatbath
