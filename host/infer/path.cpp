#include "host/infer/path.hpp"

#include <algorithm>
#include <cmath>

#include "host/checkpoint/archive.hpp"

namespace heatbath {

Path::Path(std::vector<double> betas, std::span<const double> energies) : betas_(std::move(betas)) {
  // Where nothing seems to happen, there is still this length for each factor of e in beta.
  constexpr double kLeastLength = 0.5;
  for (std::size_t i = 1; i < betas_.size(); ++i) {
    const double rise = betas_[i] - betas_[i - 1];
    const double measured = std::sqrt(rise * std::max(energies[i - 1] - energies[i], 0.0));
    const double least = betas_[i - 1] > 0 ? std::log(betas_[i] / betas_[i - 1]) : 1;
    distances_.push_back(distances_.back() + std::max(measured, kLeastLength * least));
  }
}

Path Path::geometric(double first, double last) {
  Path path;
  path.betas_ = {first, last};
  path.distances_ = {0, 1};
  return path;
}

double Path::beta_at(double share) const {
  const double distance = share * length();
  // Rounding may put a share just below 0.
  const auto i =
      std::upper_bound(distances_.begin() + 1, distances_.end(), distance) - distances_.begin();
  if (i == std::ssize(distances_)) return betas_.back();
  const double part = (distance - distances_[i - 1]) / (distances_[i] - distances_[i - 1]);
  if (betas_[i - 1] == 0) return part * betas_[i];
  return betas_[i - 1] * std::pow(betas_[i] / betas_[i - 1], part);
}

void Path::describe(const Archive& archive) {
  archive.list("betas", betas_);
  archive.list("distances", distances_);
  archive.expect(!betas_.empty() && distances_.size() == betas_.size() && distances_[0] == 0,
                 "distances");
}

std::vector<double> Path::ladder(int rungs) const {
  std::vector<double> betas(rungs, betas_.back());
  for (int i = 0; i + 1 < rungs; ++i) betas[i] = beta_at(i / (rungs - 1.0));
  return betas;
}

}  // namespace heatbath
