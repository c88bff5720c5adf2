// What needs a real GPU, in one program that can be copied to a machine that has one.

#include <fmt/format.h>

#include "cli/run_options.hpp"
#include "tests/backends/cases/cases.hpp"
#include "tests/backends/gpu_check/timings.hpp"

namespace heatbath {
namespace {

cli::Status compare(const BackendChoice& choice) {
  const std::vector<cases::Case> all = cases::all();
  int equal = 0;
  for (const cases::Case& one : all) {
    const auto difference = one.run(choice).difference_from(one.run(cases::reference_backend()));
    if (difference) {
      fmt::print("{}: {}\n", one.name, *difference);
    } else {
      ++equal;
    }
  }
  fmt::print("{}: {} of {} cases give the bytes of scalar code\n", choice(0)->hardware(), equal,
             all.size());
  return equal == std::ssize(all) ? cli::Status::done : cli::Status::failed;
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
  comparison.action([&] { return compare(backend_choice(run)); });

  cli::Command timings = program.subcommand("time", "Times each kernel, and denoise() end to end.",
                                            "gpu-check time --device cpu --megapixels 1");
  cli::add_device_options(timings, run);
  timings.whole("--repeats", timing.repeats, 1, "Keep the best of so many (default: 3)");
  timings.positive("--megapixels", timing.megapixels, "Time one size (default: 1, then 16)");
  timings.action([&] {
    print_timings(backend_choice(run), timing);
    return cli::Status::done;
  });

  return program.main(argc, argv);
}
