// What needs a real GPU, in one program that can be copied to a machine that has one.

#include <fmt/format.h>

#include <array>

#include "bench/lattice/baselines.hpp"
#include "cli/run_options.hpp"
#include "tests/backends/cases/cases.hpp"
#include "tests/backends/gpu_check/device_arrays.hpp"
#include "tests/backends/gpu_check/timings.hpp"

namespace heatbath {
namespace {

/// The cases take the default stream and a caller's by turns.
cli::Status compare(const RunOptions& run) {
  RunOptions on_a_stream = run;
  const BackendChoice usual = backend_choice(run);
  const bool is_gpu = usual({})->is_gpu();
  if (is_gpu) on_a_stream.cuda_stream = new_stream();
  const std::array choices{usual, backend_choice(on_a_stream)};
  const std::vector<cases::Case> all = cases::all();
  int equal = 0;
  for (std::size_t turn = 0; const cases::Case& one : all) {
    const auto difference =
        one.run(choices[turn++ % 2]).difference_from(one.run(cases::reference_backend()));
    if (difference) {
      fmt::print("{}: {}\n", one.name, *difference);
    } else {
      ++equal;
    }
  }
  fmt::print("{}: {} of {} cases give the bytes of scalar code\n", choices[0]({})->hardware(),
             equal, all.size());
  const bool takes_arrays = !is_gpu || device_arrays_give_the_hosts_bytes(on_a_stream);
  if (is_gpu) fmt::print("arrays on the device {}\n", takes_arrays ? "do too" : "differ");
  return equal == std::ssize(all) && takes_arrays ? cli::Status::done : cli::Status::failed;
}

cli::Status check_baselines(Backend& backend) {
  cli::Status status = cli::Status::done;
  for (const bench::Baseline& baseline : bench::baselines(backend)) {
    const bench::Evidence evidence = baseline.evidence(backend);
    fmt::print("{}: {:.5f} +- {:.5f} {} the exact {:.5f}\n", baseline.name, evidence.estimate,
               evidence.error, evidence.agrees() ? "agrees with" : "fails to show", evidence.exact);
    if (!evidence.agrees()) status = cli::Status::failed;
  }
  return status;
}

}  // namespace
}  // namespace heatbath

int main(int argc, char** argv) {
  using namespace heatbath;
  RunOptions run;
  run.device = Device::cuda;
  TimingOptions timing;

  cli::Command program("gpu-check",
                       "Checks and times the kernels, on the GPU unless --device cpu is given.",
                       "gpu-check compare");

  cli::Command comparison = program.subcommand(
      "compare", "Holds every case equal to scalar code on the CPU.", "gpu-check compare");
  cli::add_device_options(comparison, run);
  comparison.action([&] { return compare(run); });

  cli::Command baselines = program.subcommand(
      "baselines", "Holds the plain samplers that the timings stand beside to exact values.",
      "gpu-check baselines");
  cli::add_device_options(baselines, run);
  baselines.action([&] { return check_baselines(*backend_choice(run)({})); });

  cli::Command timings =
      program.subcommand("time", "Times the denoiser and its kernels, lattices, chains and graphs.",
                         "gpu-check time --device cpu --megapixels 1");
  cli::add_device_options(timings, run);
  timings.choice<Subject>("--only", timing.only,
                          {{"pictures", Subject::pictures},
                           {"lattices", Subject::lattices},
                           {"chains", Subject::chains},
                           {"graphs", Subject::graphs}},
                          "Time one of these (default: all)");
  timings.whole("--repeats", timing.repeats, 1, "Keep the best of so many (default: 3)");
  timings.positive("--megapixels", timing.megapixels,
                   "Time one size of picture (default: 1, then 16)");
  timings.action([&] {
    print_timings(run, timing);
    return cli::Status::done;
  });

  return program.main(argc, argv);
}
