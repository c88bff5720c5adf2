// Denoises pixels that are already in memory.

#include <cstdio>
#include <heatbath/heatbath.hpp>
#include <random>

int main() {
  heatbath::Picture clean{.width = 96, .height = 64};
  for (int y = 0; y < clean.height; ++y) {
    for (int x = 0; x < clean.width; ++x) clean.values.push_back(x > y ? 160 : 96);
  }

  heatbath::Picture noisy = clean;
  std::mt19937 random(1);
  std::normal_distribution<float> noise(0, 15);
  for (float& value : noisy.values) value += noise(random);

  const heatbath::Denoised result = heatbath::denoise(noisy, {.run = {.seed = 1}});
  std::printf("noise %.1f; %.1f dB became %.1f dB\n", *result.sigma, heatbath::psnr(noisy, clean),
              heatbath::psnr(result.mean, clean));
  std::printf("a pixel is %.1f +- %.1f\n", result.mean.at(50, 10), result.uncertainty.at(50, 10));
}
