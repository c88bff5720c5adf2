#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cli/denoise_page.hpp"
#include "cli/results.hpp"
#include "heatbath/denoise.hpp"

namespace heatbath::cli {

/// What `denoise` is asked to do. The paths name files or, for a folder of pictures, folders.
struct DenoiseJob {
  std::filesystem::path input;
  std::filesystem::path output;
  std::optional<std::filesystem::path> uncertainty;
  std::optional<std::filesystem::path> samples;
  std::optional<std::filesystem::path> mask;
  std::optional<std::filesystem::path> reference;
  std::optional<std::filesystem::path> prior;
  std::optional<std::filesystem::path> page;
  std::optional<int> draws;
  DenoiseOptions options;
  bool json = false;
};

struct DenoisedFile {
  Results results;  ///< With the files still to be written.
  RunReport run;    ///< Of all the file's pages together.
  std::string brief;
};

/// Reads, checks the outputs' paths, and denoises every page, which joins `page` for a --report.
DenoisedFile denoise_file(const DenoiseJob& job, DenoisePage& page);

/// Writes each picture as soon as it is done, and goes on past any that fails.
Status denoise_folder(const DenoiseJob& job);

/// The options for one of so many runs, which share the time limit.
inline DenoiseOptions share_of(DenoiseOptions options, std::size_t runs) {
  if (options.run.time_limit) *options.run.time_limit /= static_cast<double>(runs);
  return options;
}

/// Adds a run to the total, which starts as the first.
inline void tally(std::optional<RunReport>& total, const RunReport& run) {
  if (!total) {
    total = run;
    return;
  }
  total->seconds += run.seconds;
  if (run.ending != Ending::finished) total->ending = run.ending;
}

}  // namespace heatbath::cli
