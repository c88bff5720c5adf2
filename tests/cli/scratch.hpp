#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <set>
#include <string>
#include <string_view>

#include "heatbath/error.hpp"
#include "heatbath/image.hpp"

namespace heatbath::test {

namespace fs = std::filesystem;
using namespace std::string_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// Runs each test in an empty folder of its own.
class Scratch : public ::testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

 private:
  fs::path home_ = fs::current_path();
  fs::path folder_;
};

void put(const fs::path& path, std::string_view bytes);

/// The names in the current folder, hidden ones too.
std::set<std::string> listing();

/// Matches a function that throws InputError with `words` in its message.
inline auto refuses(const std::string& words) {
  return ::testing::ThrowsMessage<InputError>(HasSubstr(words));
}

/// Whole numbers that use all of a depth's range, so that no codec makes them small.
Picture random_picture(int width, int height, int channels, Depth depth);

/// A smooth 8-bit picture with Gaussian noise, rounded.
Picture photo(int width, int height, int channels, float sigma);

/// A black disc on white with a share of its pixels flipped.
Picture disc(int width, int height, double flip_rate);

}  // namespace heatbath::test
