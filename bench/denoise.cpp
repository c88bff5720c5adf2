// Quality and cost of heatbath::denoise with no options, beside a tuned filter from OpenCV.

#include "denoise.hpp"

#include <fmt/format.h>

#include <array>
#include <random>

#include "cli/run_options.hpp"

namespace heatbath::bench {
namespace {

struct Arguments {
  std::vector<std::filesystem::path> folders;
  bool shapes = false;
  double sigma = 25;
  double flip_rate = 0.1;
  std::uint64_t seed = 1;
  RunOptions run;
  bool json = false;
};

struct Column {
  const char* field;
  const char* title;
  int decimals;
  double scale = 1;
};

/// A table shows those that its rows have.
constexpr std::array<Column, 12> kColumns{{
    {"psnr", "PSNR", 2},
    {"wrong_share", "wrong %", 3, 100},
    {"sigma", "sigma", 2},
    {"coverage", "in band %", 1, 100},
    {"flip_rate", "flip rate", 4},
    {"coupling", "coupling", 3},
    {"cpu_s_per_mp", "CPU s/MP", 3},
    {"wall_s_per_mp", "wall s/MP", 3},
    {"baseline_psnr", "| PSNR", 2},
    {"baseline_wrong_share", "| wrong %", 3, 100},
    {"baseline_cpu_s_per_mp", "CPU s/MP", 3},
    {"baseline_wall_s_per_mp", "wall s/MP", 3},
}};

void print_row(const Json& row) {
  fmt::print("{:<16.16}", row["name"].get<std::string>());
  for (const Column& column : kColumns) {
    if (!row.contains(column.field)) continue;
    fmt::print("{:>11.{}f}", column.scale * row[column.field].get<double>(), column.decimals);
  }
  fmt::print("\n");
}

void print_table(const std::string& title, const Json& table) {
  fmt::print("{}\nLeft: heatbath on {} ({}). Right: {}.\n\n{:<16}", title,
             table["device"].get<std::string>(), table["hardware"].get<std::string>(),
             table["baseline"].get<std::string>(), "picture");
  for (const Column& column : kColumns) {
    if (table["mean"].contains(column.field)) fmt::print("{:>11}", column.title);
  }
  fmt::print("\n");
  for (const Json& row : table["pictures"]) print_row(row);
  print_row(table["mean"]);

  const auto cost = [&table](const char* field) { return table["scaling"][field].get<double>(); };
  fmt::print(
      "\nA megapixel of the first picture: {:.3f} s on one thread, {:.3f} s on two ({:.2f} times "
      "faster), {:.0f} bytes a pixel at the peak.\n\n",
      cost("one_thread_s_per_mp"), cost("two_threads_s_per_mp"), cost("speed_up"),
      cost("peak_bytes_per_pixel"));
}

cli::Status run(Arguments& arguments) {
  if (arguments.folders.size() + (arguments.shapes ? 1 : 0) != 1) {
    throw InputError("give either one folder or --shapes; see 'bench-denoise --help'");
  }
  if (arguments.flip_rate >= 0.5) throw InputError("--flip-rate must be below 0.5");
  if (arguments.run.threads) cv::setNumThreads(*arguments.run.threads);
  arguments.run.seed = arguments.seed;

  cv::RNG random(std::mt19937_64(arguments.seed)());  // Its own seeding does not mix the bits.
  std::vector<Sample> photos;
  std::vector<Sample> binaries;
  for (Sample& sample :
       arguments.shapes ? draw_shapes(random) : read_folder(arguments.folders[0])) {
    add_noise(sample, arguments.sigma, arguments.flip_rate, random);
    (sample.binary ? binaries : photos).push_back(sample);
  }

  Json results = {{"seed", arguments.seed}};
  if (!photos.empty()) {
    Json& table = results["photo"] = score_photos(photos, arguments.sigma, arguments.run);
    table["true_sigma"] = arguments.sigma;
    table["scaling"] = measure_scaling(photos.front(), arguments.run);
    if (!arguments.json) print_table(fmt::format("Photos, sigma {}", arguments.sigma), table);
  }
  if (!binaries.empty()) {
    Json& table = results["binary"] = score_binaries(binaries, arguments.run);
    table["true_flip_rate"] = arguments.flip_rate;
    table["scaling"] = measure_scaling(binaries.front(), arguments.run);
    if (!arguments.json) {
      print_table(fmt::format("Two colours, flip rate {}", arguments.flip_rate), table);
    }
  }
  if (arguments.json) cli::print_json(results);
  return cli::Status::done;
}

}  // namespace
}  // namespace heatbath::bench

int main(int argc, char** argv) {
  using namespace heatbath;
  bench::Arguments arguments;
  cli::Command program("bench-denoise",
                       "Adds noise to clean pictures, denoises them with no options and the noise "
                       "not told, and compares the result with OpenCV's.",
                       "bench-denoise photos --sigma 25 --threads 1");
  program.paths("FOLDER", arguments.folders, "A folder of clean pictures");
  program.flag("--shapes", arguments.shapes, "Draw black-and-white shapes in place of a folder");
  program.positive("--sigma", arguments.sigma, "The noise on photos, out of 255 (default: 25)");
  program.positive("--flip-rate", arguments.flip_rate,
                   "The share of pixels flipped in two-colour pictures (default: 0.1)");
  program.whole("--seed", arguments.seed, std::uint64_t{0},
                "For the shapes, the noise and the sampler (default: 1)");
  cli::add_device_options(program, arguments.run);
  cli::add_json_flag(program, arguments.json);
  program.action([&arguments] { return bench::run(arguments); });
  return program.main(argc, argv);
}
