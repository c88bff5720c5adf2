// Denoises a picture file, and keeps its depth, alpha and metadata.

#include <cstdio>
#include <heatbath/heatbath.hpp>
#include <heatbath/image.hpp>

int main(int count, char** words) try {
  if (count != 3) throw heatbath::InputError("usage: denoise_file IN OUT");
  heatbath::Image image = heatbath::read_image(words[1]);
  const heatbath::Denoised result =
      heatbath::denoise(image.picture, {.quality = heatbath::Quality::fast});
  image.picture = result.mean;
  heatbath::write_image(words[2], image);
  if (result.sigma) std::printf("noise %.1f\n", *result.sigma);
} catch (const heatbath::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
