#include "heatbath/train.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "cli/commands.hpp"
#include "cli/paths.hpp"
#include "cli/progress.hpp"
#include "cli/report.hpp"
#include "cli/run_options.hpp"
#include "heatbath/error.hpp"
#include "heatbath/image.hpp"

namespace heatbath::cli {
namespace {

namespace fs = std::filesystem;

struct Arguments {
  std::vector<fs::path> images;
  fs::path output;
  TrainOptions options;
  bool json = false;
};

/// The library checks the size too, but cannot name the file.
Picture read_training_picture(const fs::path& path) {
  Picture picture = read_image(path).picture;
  if (std::min(picture.width, picture.height) < kMinTrainingSide) {
    throw InputError(fmt::format("'{}' is {} x {}; training needs at least {} pixels a side",
                                 path.string(), picture.width, picture.height, kMinTrainingSide));
  }
  return picture;
}

Status run(const Arguments& arguments) {
  if (arguments.images.empty() || arguments.output.empty()) {
    throw InputError("give at least one picture and --output; see 'heatbath train --help'");
  }
  std::vector<Picture> pictures;
  std::vector<NamedPath> inputs;
  for (const fs::path& path : arguments.images) {
    pictures.push_back(read_training_picture(path));
    inputs.push_back({"a training picture", path});
  }
  defer_interrupts();
  check_output({"--output", arguments.output}, {}, inputs);

  const Trained result = with_progress(
      "training", arguments.options, [&](const auto& options) { return train(pictures, options); });
  write_files(std::array{FileContents{arguments.output, result.prior.serialize()}});

  Report report;
  report["pictures"] = pictures.size();
  report["steps"] = result.run.sweeps;
  report.line("pictures", std::to_string(pictures.size()));
  report.line("steps", std::to_string(result.run.sweeps));
  report.add_run(result.run);
  report["output"] = arguments.output.string();
  report.line("output", arguments.output.string());
  report.print(arguments.json);
  return report.is_interrupted() ? warn_of_interruption() : Status::done;
}

}  // namespace

void add_train(Command& program) {
  Command command = program.subcommand("train", "Learns a prior for 'denoise' from clean pictures.",
                                       "heatbath train photos/*.png --output prior.json");
  const auto arguments = std::make_shared<Arguments>();
  command.paths("IMAGE", arguments->images,
                fmt::format("Clean pictures, at least {} pixels a side", kMinTrainingSide));
  command.path("--output", arguments->output, "Where to write the prior (required)");
  command.whole("--steps", arguments->options.steps, 1,
                fmt::format("Gradient steps (default: {})", arguments->options.steps));
  add_run_options(command, arguments->options.run);
  add_json_flag(command, arguments->json);
  command.action([arguments] { return run(*arguments); });
}

}  // namespace heatbath::cli
