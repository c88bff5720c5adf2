#include "host/model/ising_field.hpp"

#include <cmath>
#include <limits>

namespace heatbath {
namespace {

/// `log_odds(sum)` is that of +1 for a neighbour sum. Probabilities are rounded to 2^-32.
template <class LogOdds>
HeatBath heat_bath(int dimensions, const LogOdds& log_odds) {
  HeatBath bath{};
  for (int v = 0; v <= 4 * dimensions; ++v) {
    const double odds = log_odds(v - 2 * dimensions);
    // With no field a tie goes to the neighbours, as it does in the kernel's shortcut.
    bath.likely[v] = odds > 0 || (odds == 0 && v > 2 * dimensions) ? ~0U : 0;
    const auto fraction =
        static_cast<std::uint32_t>(std::round(0x1p32 / (1 + std::exp(std::abs(odds)))));
    for (std::uint32_t plane = 0; plane < Thresholds::kPlanes; ++plane) {
      bath.unlikely.planes[v][plane] = Thresholds::plane_of(fraction, plane);
    }
  }
  return bath;
}

std::vector<HeatBath> heat_baths(int dimensions, const IsingField::Settings& settings) {
  std::vector<HeatBath> baths;
  for (const double beta : settings.betas) {
    baths.push_back(
        heat_bath(dimensions, [&](int sum) { return 2 * beta * (sum + settings.field); }));
  }
  return baths;
}

/// Lanes read this far past the ends of an array.
constexpr int kPadding = kMaxLanes;

std::vector<std::uint32_t> unpadded(const Buffer<std::uint32_t>& buffer, std::int64_t words) {
  std::vector<std::uint32_t> padded = buffer.read(kPadding + words);
  padded.erase(padded.begin(), padded.begin() + kPadding);
  return padded;
}

template <class AnyJob>
Job in_its_dimensions(const AnyJob& job) {
  const int dimensions = job.lattices.grid.dimensions;
  if (dimensions == 1) return InDimensions<AnyJob, 1>{job};
  if (dimensions == 2) return InDimensions<AnyJob, 2>{job};
  return InDimensions<AnyJob, 3>{job};
}

Job fastest_form(const DrawLattice& job) {
  const LatticeGrid& grid = job.lattices.grid;
  const bool is_plain =
      grid.periodic && !grid.has_seams() && !job.has_field && job.lattices.bonds == nullptr;
  if (is_plain && grid.dimensions == 2) return InDimensions<DrawPlainLattice, 2>{{job}};
  return in_its_dimensions(job);
}

}  // namespace

IsingField::IsingField(Backend& backend, const LatticeGrid& grid, const Settings& settings,
                       std::uint64_t seed)
    : backend_(backend),
      chains_(settings.chains),
      has_field_(settings.field != 0),
      baths_(backend, heat_baths(grid.dimensions, settings)),
      spins_(backend, grid.words() * chains_ * settings.betas.size() + 2 * kPadding),
      lattices_{grid, chains_ * static_cast<int>(settings.betas.size()), spins_.data() + kPadding,
                nullptr} {
  const double certain = std::numeric_limits<double>::infinity();
  fill(lattices_, settings.ordered ? std::copysign(certain, settings.field) : 0,
       Stream::lattice_start, seed);
  if (settings.glass) {
    bonds_.emplace(backend, grid.words() * grid.dimensions + 2 * kPadding);
    fill({grid, grid.dimensions, bonds_->data() + kPadding, nullptr}, 0, Stream::lattice_bonds,
         seed);
    lattices_.bonds = bonds_->data() + kPadding;
  }
}

void IsingField::sweep(const Clock& clock) {
  draw({.lattices = lattices_,
        .colour = 0,
        .on_seam = false,
        .has_field = has_field_,
        .baths = baths_.data(),
        .lattices_a_bath = chains_,
        .stream = Stream::lattice,
        .clock = clock});
}

void IsingField::count(LatticeCounts* counts) {
  backend_.launch(in_its_dimensions(CountLattice{lattices_, counts}), {});
}

std::vector<std::uint32_t> IsingField::spins(int lattices) const {
  return unpadded(spins_, lattices * lattices_.grid.words());
}

std::vector<std::uint32_t> IsingField::bonds() const {
  if (!bonds_) return {};
  return unpadded(*bonds_, lattices_.grid.dimensions * lattices_.grid.words());
}

/// Launches the job for every class in turn.
void IsingField::draw(DrawLattice job) {
  for (job.colour = 0; job.colour < 2; ++job.colour) {
    for (const bool on_seam : {false, true}) {
      job.on_seam = on_seam;
      if (!on_seam || job.lattices.grid.has_seams()) backend_.launch(fastest_form(job), {});
    }
  }
}

/// Sets bits independently, by a sweep in a bath that ignores the neighbours.
void IsingField::fill(const Lattices& lattices, double log_odds, Stream stream,
                      std::uint64_t seed) {
  const HeatBath bath = heat_bath(lattices.grid.dimensions, [&](int /*sum*/) { return log_odds; });
  const Buffer<HeatBath> baths(backend_, std::span(&bath, 1));
  draw({.lattices = lattices,
        .colour = 0,
        .on_seam = false,
        .has_field = true,
        .baths = baths.data(),
        .lattices_a_bath = lattices.count,
        .stream = stream,
        .clock = {seed, 0}});
  backend_.wait();
}

}  // namespace heatbath
