#include "tests/backends/gpu_check/timings.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstdio>
#include <string_view>

#include "bench/chain_timings.hpp"
#include "bench/graph_timings.hpp"
#include "bench/lattice/stopwatch.hpp"
#include "bench/lattice/trials.hpp"
#include "heatbath/error.hpp"
#include "host/denoise/models.hpp"
#include "host/model/spin_field.hpp"
#include "tests/backends/cases/inputs.hpp"

namespace heatbath {
namespace {

/// A pass over the pixels leaves the first rows and columns of each tile as they are.
constexpr double kRedrawnShare =
    (1 - 1.0 * clique::kReach / DrawPixels::Tiles::kRows) *
    (1 - 1.0 * clique::kReach / (PhotoGrid::kTileCells * PhotoGrid::kPhases));

/// The timings of one size of picture.
class Timings {
 public:
  Timings(const BackendChoice& choice, int side, int repeats)
      : choice_(choice), backend_(choice({})), side_(side), repeats_(repeats) {}

  void print() {
    fmt::print("\n{} x {} pixels on {}, best of {}\n", side_, side_, backend_->hardware(),
               repeats_);
    time_photo_kernels();
    time_spin_kernel();
    time_denoise("denoise(), photo", cases::noisy_photo(side_, side_));
    time_denoise("denoise(), binary", cases::noisy_drawing(side_, side_));
  }

 private:
  static void print_row(std::string_view name, double figure, std::string_view unit) {
    fmt::print("  {:<20}{:>10.4g} {}\n", name, figure, unit);
    std::fflush(stdout);
  }

  [[nodiscard]] double pixels() const { return 1.0 * side_ * side_; }

  double best_nanoseconds(const std::function<void(const Clock&)>& launch) {
    const bench::Work next = [&] { launch({cases::kSeed, sweep_++}); };
    return bench::best_nanoseconds(*backend_, next, repeats_);
  }

  void time_photo_kernels() {
    const PhotoField::Settings settings;
    PhotoField field = cases::started_field(*backend_, {side_, side_, 1}, settings);
    const double labels = best_nanoseconds([&](const Clock& clock) { field.draw_labels(clock); });
    print_row(DrawLabels::kName, pixels() / labels, "labels/ns");
    const double passes = best_nanoseconds([&](const Clock& clock) { field.draw_pixels(clock); });
    print_row(DrawPixels::kName, kRedrawnShare * pixels() * settings.passes / passes, "updates/ns");
  }

  void time_spin_kernel() {
    constexpr int kReplicas = 2;
    const SpinGrid grid{side_, side_};
    SpinField field(*backend_, grid, cases::noisy_spins(grid), kReplicas, {});
    sweep_ = 0;
    const double sweep = best_nanoseconds([&](const Clock& clock) { field.sweep(clock, {}); });
    print_row(DrawSpins::kName, pixels() * kReplicas / sweep, "updates/ns, with the MH chains");
  }

  /// With default options, from a picture in the host's memory to the result there.
  void time_denoise(std::string_view name, const Picture& noisy) const {
    DenoiseOptions options;
    options.run.seed = cases::kSeed;
    const double seconds = bench::best_seconds([&] { denoise(noisy, options, choice_); }, repeats_);
    print_row(name, 1e9 * seconds / pixels(), "ms a megapixel");
  }

  const BackendChoice& choice_;
  std::unique_ptr<Backend> backend_;
  int side_;
  int repeats_;
  std::uint32_t sweep_ = 0;
};

void time_pictures(const BackendChoice& choice, const TimingOptions& options) {
  const auto sizes = options.megapixels ? std::vector{*options.megapixels} : std::vector{1.0, 16.0};
  for (const double megapixels : sizes) {
    if (megapixels * 1e6 > kMaxPixels)
      throw InputError("--megapixels is more than a picture holds");
    Timings(choice, static_cast<int>(std::ceil(1e3 * std::sqrt(megapixels))), options.repeats)
        .print();
  }
}

void time_lattices(const RunOptions& run, int repeats) {
  bench::Table table;
  for (const bench::Trial& trial : bench::trials({run}, repeats)) {
    table.print(trial.name, trial.run());
  }
}

}  // namespace

void print_timings(const RunOptions& run, const TimingOptions& options) {
  const auto wants = [&](Subject subject) { return options.only.value_or(subject) == subject; };
  if (wants(Subject::pictures)) time_pictures(backend_choice(run), options);
  if (wants(Subject::lattices)) time_lattices(run, options.repeats);
  if (wants(Subject::graphs)) bench::print_graph_timings(run, options.repeats);
  if (wants(Subject::chains)) bench::print_chain_timings(run, options.repeats);
}

}  // namespace heatbath
