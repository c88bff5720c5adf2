#include "scratch.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <random>

namespace heatbath::test {
namespace {

Picture paint(int width, int height, int channels, Depth depth, const auto& value_at) {
  Picture picture{width, height, channels, depth, {}};
  std::mt19937 random(1);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      for (int c = 0; c < channels; ++c) {
        picture.values.push_back(static_cast<float>(value_at(x, y, c, random)));
      }
    }
  }
  return picture;
}

}  // namespace

void Scratch::SetUp() {
  std::string name = fs::temp_directory_path() / "heatbath-test-XXXXXX";
  ASSERT_NE(mkdtemp(name.data()), nullptr);
  folder_ = name;
  fs::current_path(folder_);
}

void Scratch::TearDown() {
  fs::current_path(home_);
  fs::remove_all(folder_);
}

void put(const fs::path& path, std::string_view bytes) {
  std::ofstream(path, std::ios::binary) << bytes;
}

std::set<std::string> listing() {
  std::set<std::string> names;
  for (const auto& entry : fs::directory_iterator(".")) names.insert(entry.path().filename());
  return names;
}

Picture random_picture(int width, int height, int channels, Depth depth) {
  const unsigned levels = depth == Depth::uint8 ? 256 : 65536;
  return paint(width, height, channels, depth,
               [=](int, int, int, std::mt19937& random) { return random() % levels; });
}

Picture photo(int width, int height, int channels, float sigma) {
  std::normal_distribution<double> normal;
  return paint(width, height, channels, Depth::uint8, [&](int x, int y, int c, auto& random) {
    const double clean = 128 + 60 * std::sin(0.1 * x + c) * std::cos(0.08 * y);
    return std::clamp(std::round(clean + sigma * normal(random)), 0.0, 255.0);
  });
}

Picture disc(int width, int height, double flip_rate) {
  return paint(width, height, 1, Depth::uint8, [=](int x, int y, int, std::mt19937& random) {
    const bool inside = std::hypot(x - width / 2, y - height / 2) < height / 3.0;
    return inside != std::bernoulli_distribution(flip_rate)(random) ? 0 : 255;
  });
}

}  // namespace heatbath::test
