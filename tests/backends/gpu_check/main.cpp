// What needs a real GPU, in one program that can be copied to a machine that has one.

#include <fmt/format.h>

#ifdef HEATBATH_HAS_CUDA
#include <cuda_runtime_api.h>
#endif

#include <array>

#include "bench/lattice/baselines.hpp"
#include "cli/run_options.hpp"
#include "tests/backends/cases/cases.hpp"
#include "tests/backends/gpu_check/timings.hpp"

namespace heatbath {
namespace {

/// On a GPU, the same with a stream that no other waits for.
RunOptions on_a_new_stream(RunOptions run) {
#ifdef HEATBATH_HAS_CUDA
  cudaStream_t stream = nullptr;
  if (run.device == Device::cuda) cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  run.cuda_stream = stream;
#endif
  return run;
}

/// The cases take the default stream and a caller's by turns.
cli::Status compare(const RunOptions& run) {
  const std::array choices{backend_choice(run), backend_choice(on_a_new_stream(run))};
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
  return equal == std::ssize(all) ? cli::Status::done : cli::Status::failed;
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
