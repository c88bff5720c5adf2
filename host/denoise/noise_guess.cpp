#include "host/denoise/noise_guess.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace heatbath {

double guess_noise(const Picture& picture, int channel, const Levels& levels) {
  // The second difference along both axes cancels what is smooth along either. It multiplies white
  // noise by 6, and the median size of a standard normal is 0.6745.
  constexpr std::array<double, 3> kSecondDifference = {1, -2, 1};
  constexpr double kMedianResponse = 6 * 0.6745;
  constexpr double kWindows = 16384;
  const int step =
      1 + static_cast<int>(std::sqrt(static_cast<double>(picture.pixels()) / kWindows));

  std::vector<double> responses;
  for (int top = 0; top + 2 < picture.height; top += step) {
    for (int left = 0; left + 2 < picture.width; left += step) {
      double response = 0;
      bool clipped = false;
      for (int i = 0; i < 9; ++i) {
        const float value = picture.at(left + i % 3, top + i / 3, channel);
        response += kSecondDifference[i % 3] * kSecondDifference[i / 3] * value;
        clipped = clipped || (levels.clips && (value <= levels.black || value >= levels.white));
      }
      if (!clipped) responses.push_back(std::abs(response));
    }
  }
  if (responses.empty()) return 0;
  const auto median = responses.begin() + std::ssize(responses) / 2;
  std::ranges::nth_element(responses, median);
  return *median / kMedianResponse;
}

}  // namespace heatbath
