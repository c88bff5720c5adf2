#include <fmt/format.h>

#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <opencv2/photo.hpp>

#include "denoise.hpp"

namespace heatbath::bench {
namespace {

/// One setting of the filter that heatbath is compared with.
struct Baseline {
  std::string name;
  std::function<void(const cv::Mat& noisy, cv::Mat& filtered)> apply;
};

/// How a kind of picture is judged.
struct Contest {
  std::string score_name;
  double (*score)(const cv::Mat& result, const cv::Mat& clean);
  bool higher_is_better;
  void (*add_findings)(Json& row, const Denoised& result, const cv::Mat& clean);
  std::vector<Baseline> baselines;
};

double psnr_of(const cv::Mat& result, const cv::Mat& clean) {
  return psnr(to_picture(result), to_picture(clean));
}

double share_wrong(const cv::Mat& result, const cv::Mat& clean) {
  cv::Mat difference;
  cv::absdiff(result, clean, difference);
  cv::Mat same;
  cv::inRange(difference, cv::Scalar::all(0), cv::Scalar::all(0), same);
  return 1 - cv::mean(same)[0] / 255;
}

void add_photo_findings(Json& row, const Denoised& result, const cv::Mat& clean) {
  constexpr double kNinetyPercentOfANormal = 1.645;
  cv::Mat error;
  cv::subtract(to_matrix(result.mean, CV_32F), clean, error, cv::noArray(), CV_32F);
  const cv::Mat band = kNinetyPercentOfANormal * to_matrix(result.uncertainty, CV_32F).reshape(1);
  row["sigma"] = result.sigma.value();
  row["coverage"] = cv::mean(cv::abs(error.reshape(1)) <= band)[0] / 255;
}

void add_binary_findings(Json& row, const Denoised& result, const cv::Mat& /*clean*/) {
  row["flip_rate"] = result.flip_rate.value();
  row["coupling"] = result.coupling.value();
}

const Baseline& best_baseline(const std::vector<Sample>& samples, const Contest& contest) {
  std::vector<double> merits;
  for (const Baseline& baseline : contest.baselines) {
    double total = 0;
    for (const Sample& sample : samples) {
      cv::Mat filtered;
      baseline.apply(sample.noisy, filtered);
      total += contest.score(filtered, sample.clean);
    }
    merits.push_back(contest.higher_is_better ? total : -total);
  }
  return contest.baselines[std::ranges::max_element(merits) - merits.begin()];
}

Json mean_of(const Json& rows) {
  Json mean = {{"name", "mean"}};
  for (const auto& field : rows.front().items()) {
    if (!field.value().is_number()) continue;
    double sum = 0;
    for (const Json& row : rows) sum += row[field.key()].get<double>();
    mean[field.key()] = sum / static_cast<double>(rows.size());
  }
  return mean;
}

Json hold(const Contest& contest, const std::vector<Sample>& samples, const RunOptions& run) {
  const Baseline& baseline = best_baseline(samples, contest);
  DenoiseOptions options;
  options.run = run;
  // Untimed, since the first run on a GPU also starts its driver.
  Denoised result = denoise(to_picture(samples.front().noisy), options);

  Json rows;
  for (const Sample& sample : samples) {
    const Picture noisy = to_picture(sample.noisy);
    const double megapixels = static_cast<double>(noisy.pixels()) / 1e6;
    Json row = {{"name", sample.name}};
    const auto add = [&](const std::string& prefix, const cv::Mat& output, Seconds seconds) {
      row[prefix + contest.score_name] = contest.score(output, sample.clean);
      row[prefix + "cpu_s_per_mp"] = seconds.cpu / megapixels;
      row[prefix + "wall_s_per_mp"] = seconds.wall / megapixels;
    };

    const Seconds ours = time_of([&] { result = denoise(noisy, options); });
    add("", to_matrix(result.mean, CV_8U), ours);
    contest.add_findings(row, result, sample.clean);

    cv::Mat filtered;
    const Seconds theirs = time_of([&] { baseline.apply(sample.noisy, filtered); });
    add("baseline_", filtered, theirs);
    rows.push_back(row);
  }
  return {{"device", result.run.device},
          {"hardware", result.run.hardware},
          {"baseline", baseline.name},
          {"pictures", rows},
          {"mean", mean_of(rows)}};
}

}  // namespace

Json score_photos(const std::vector<Sample>& samples, double sigma, const RunOptions& run) {
  Contest contest{"psnr", psnr_of, true, add_photo_findings, {}};
  for (const cv::Vec2i& windows : {cv::Vec2i(3, 11), {5, 11}, {7, 11}, {7, 21}}) {
    for (const double strength : {0.7, 0.8, 0.9, 1.0, 1.1, 1.2}) {
      const auto h = static_cast<float>(strength * sigma);
      contest.baselines.push_back(
          {fmt::format("OpenCV non-local means, h {:.3g}, patch {}, search {}", h, windows[0],
                       windows[1]),
           [=](const cv::Mat& noisy, cv::Mat& filtered) {
             cv::fastNlMeansDenoising(noisy, filtered, h, windows[0], windows[1]);
           }});
    }
  }
  return hold(contest, samples, run);
}

Json score_binaries(const std::vector<Sample>& samples, const RunOptions& run) {
  Contest contest{"wrong_share", share_wrong, false, add_binary_findings, {}};
  for (const int side : {3, 5, 7}) {
    contest.baselines.push_back(
        {fmt::format("OpenCV median filter, {0} x {0}", side),
         [=](const cv::Mat& noisy, cv::Mat& filtered) { cv::medianBlur(noisy, filtered, side); }});
  }
  return hold(contest, samples, run);
}

}  // namespace heatbath::bench
