#pragma once

// The parts of bench-denoise.

#include <filesystem>
#include <functional>
#include <opencv2/core.hpp>
#include <string>
#include <vector>

#include "cli/report.hpp"
#include "heatbath/heatbath.hpp"

namespace heatbath::bench {

using cli::Json;

/// A picture with and without noise, both in 8 bits.
struct Sample {
  std::string name;
  cv::Mat clean;
  cv::Mat noisy;
  bool binary = false;
};

// denoise_pictures.cpp

/// The pictures of a folder in name order, without noise yet.
std::vector<Sample> read_folder(const std::filesystem::path& folder);

/// Black-and-white drawings, without noise yet.
std::vector<Sample> draw_shapes(cv::RNG& random);

/// Flips pixels of a two-colour picture, and adds Gaussian noise to any other.
void add_noise(Sample& sample, double sigma, double flip_rate, cv::RNG& random);

Picture to_picture(const cv::Mat& bytes);
cv::Mat to_matrix(const Picture& picture, int depth);

// denoise_scores.cpp

/// The figures for each of `pictures`, their `mean`, and the `baseline` that they stand beside.
Json score_photos(const std::vector<Sample>& samples, double sigma, const RunOptions& run);
Json score_binaries(const std::vector<Sample>& samples, const RunOptions& run);

// denoise_cost.cpp

struct Seconds {
  double cpu = 0;
  double wall = 0;
};

Seconds time_of(const std::function<void()>& work);

/// The speed-up from one thread to two and the peak memory, on the CPU.
Json measure_scaling(const Sample& sample, RunOptions run);

}  // namespace heatbath::bench
