#include "host/fit/maximise.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

// Sums keep one order on every processor. The namespaces are renamed so that the linker never
// takes this code for that of a user's own, differently configured, Eigen.
#define EIGEN_DONT_VECTORIZE
#define Eigen heatbath_eigen
#define LBFGSpp heatbath_lbfgs
#include <LBFGS.h>

namespace heatbath {
namespace {

/// The search ends when so many steps gain less than this. For scale, the peak's height varies
/// between sets of samples by about half a nat for each weight.
constexpr int kLastSteps = 5;
constexpr double kNatsAWeight = 1e-4;

constexpr int kRememberedSteps = 16;

struct Stopped : std::exception {};

}  // namespace

bool maximise(const Problem& problem, const Objective& objective, std::vector<double>& weights,
              const std::function<bool(int)>& goes_on) {
  using Vector = Eigen::VectorXd;
  const auto size = std::ssize(weights);
  // The search is in standard errors, so that rare and common features move alike.
  const Eigen::Map<const Vector> spreads(problem.spreads.data(), size);
  Vector point = Eigen::Map<Vector>(weights.data(), size).cwiseProduct(spreads);

  LBFGSpp::LBFGSParam<double> settings;
  settings.m = kRememberedSteps;
  settings.epsilon_rel = 0;
  settings.past = kLastSteps;
  settings.linesearch = LBFGSpp::LBFGS_LINESEARCH_BACKTRACKING_WOLFE;
  settings.max_linesearch = 40;

  double best = -HUGE_VAL;
  int evaluations = 0;
  auto loss = [&](const Vector& at, Vector& slope) {
    const Vector unscaled = at.cwiseQuotient(spreads);
    const std::span trial(unscaled.data(), size);
    const std::span gradient(slope.data(), size);
    const double value = problem.penalise(objective(trial, gradient), trial, gradient);
    slope = -slope.cwiseQuotient(spreads);
    if (std::isfinite(value) && value > best) {
      best = value;
      weights.assign(trial.begin(), trial.end());
      settings.delta = kNatsAWeight * static_cast<double>(size) / std::max(std::abs(best), 1.0);
    }
    if (!goes_on(++evaluations)) throw Stopped();
    return std::isfinite(value) ? -value : HUGE_VAL;
  };
  try {
    double least = 0;
    LBFGSpp::LBFGSSolver<double, LBFGSpp::LineSearchBracketing>(settings).minimize(loss, point,
                                                                                   least);
  } catch (const Stopped&) {
    return false;
  } catch (const std::runtime_error&) {
    // On a smooth concave function a line search fails only where rounding hides the slope.
    return true;
  }
  return true;
}

}  // namespace heatbath
