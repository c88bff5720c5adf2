#include <malloc.h>

#include <chrono>
#include <ctime>
#include <fstream>

#include "denoise.hpp"

namespace heatbath::bench {
namespace {

/// The most memory that the process has held since reset_peak_memory(), in bytes.
double peak_memory() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "VmHWM:") {
  }
  double kibibytes = 0;
  if (!(status >> kibibytes)) throw Error("cannot read the peak memory from /proc/self/status");
  return 1024 * kibibytes;
}

void reset_peak_memory() {
  malloc_trim(0);  // Otherwise freed memory is reused without showing.
  if (!(std::ofstream("/proc/self/clear_refs") << "5" << std::flush)) {
    throw Error("cannot reset the peak memory through /proc/self/clear_refs");
  }
}

}  // namespace

Seconds time_of(const std::function<void()>& work) {
  const auto wall_start = std::chrono::steady_clock::now();
  const std::clock_t cpu_start = std::clock();
  work();
  return {static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC,
          std::chrono::duration<double>(std::chrono::steady_clock::now() - wall_start).count()};
}

Json measure_scaling(const Sample& sample, RunOptions run) {
  // Tiled or cropped to a megapixel, so that fixed costs do not pass for costs a pixel.
  constexpr int kSide = 1000;
  const cv::Mat& noisy = sample.noisy;
  const cv::Mat tiled =
      cv::repeat(noisy, kSide / noisy.rows + 1, kSide / noisy.cols + 1)({0, 0, kSide, kSide})
          .clone();

  run.device = Device::cpu;
  const auto seconds_on = [&](int threads) {
    DenoiseOptions options;
    options.run = run;
    options.run.threads = threads;
    const Picture picture = to_picture(tiled);
    return time_of([&] { denoise(picture, options); }).wall;
  };
  reset_peak_memory();
  const double memory_before = peak_memory();
  const double one = seconds_on(1);
  const double memory = peak_memory() - memory_before;
  const double two = seconds_on(2);
  return {{"one_thread_s_per_mp", one},
          {"two_threads_s_per_mp", two},
          {"speed_up", one / two},
          {"peak_bytes_per_pixel", memory / (kSide * kSide)}};
}

}  // namespace heatbath::bench
