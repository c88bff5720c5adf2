// Denoises pixels that are already in memory.

#include <cstdint>
#include <cstdio>
#include <heatbath/heatbath.hpp>
#include <random>
#include <vector>

int main() {
  constexpr std::int64_t kWidth = 96;
  constexpr std::int64_t kHeight = 64;
  std::mt19937 random(1);
  std::normal_distribution<float> noise(0, 15);
  std::vector<std::uint8_t> noisy;
  for (int y = 0; y < kHeight; ++y) {
    for (int x = 0; x < kWidth; ++x) {
      noisy.push_back(static_cast<std::uint8_t>((x > y ? 160.5F : 96.5F) + noise(random)));
    }
  }

  std::vector<std::uint8_t> clean(noisy.size());
  const heatbath::Denoised result =
      heatbath::denoise({std::span(noisy), {kHeight, kWidth}},
                        {std::span(clean), {kHeight, kWidth}}, {.run = {.seed = 1}});
  std::printf("noise %.1f; a pixel of %d became %d +- %.1f\n", *result.sigma,
              noisy[10 * kWidth + 50], clean[10 * kWidth + 50], result.uncertainty.at(50, 10));
}
