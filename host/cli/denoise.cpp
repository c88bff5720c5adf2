#include "cli/commands.hpp"
#include "cli/denoise_findings.hpp"
#include "cli/denoise_job.hpp"
#include "cli/run_options.hpp"

namespace heatbath::cli {
namespace {

constexpr int kUsualDraws = 8;

Status run(DenoiseJob& job) {
  if (job.draws && !job.samples) throw InputError("--draws needs --samples");
  if (job.samples) job.options.samples = job.draws.value_or(kUsualDraws);
  job.options.uncertainty = job.uncertainty || job.page;
  if (job.prior) job.options.prior = decode_file(*job.prior, Prior::parse);
  if (std::error_code ignored; std::filesystem::is_directory(job.input, ignored)) {
    return denoise_folder(job);
  }
  DenoisePage page(job.input);
  DenoisedFile file = denoise_file(job, page);
  if (job.page) file.results.add_page(*job.page, page.page(), file.run);
  return file.results.deliver(job.json);
}

}  // namespace

void add_denoise(Command& program) {
  Command command =
      program.subcommand("denoise", "Removes the noise from a picture. No option is needed.",
                         "heatbath denoise noisy.png clean.png --uncertainty spread.png");
  const auto job = std::make_shared<DenoiseJob>();
  DenoiseOptions& options = job->options;
  command.path("IN", job->input,
               "A PNG, JPEG, TIFF, WebP, BMP, PNM or .npy file, or a folder of them");
  command.path("OUT", job->output,
               "The result, in the format that its extension names, or a folder");
  command.choice<Quality>(
      "--quality", options.quality,
      {{"fast", Quality::fast}, {"good", Quality::good}, {"best", Quality::best}},
      "How long to sample a photo (default: good)");
  command.positive("--sigma", options.sigma,
                   "White noise of this level, in the file's units (default: any, inferred)");
  command.choice("--model", options.model, kDenoiseModels,
                 "Noise on a photo, or flipped pixels in two colours or in a label map");
  command.path("--uncertainty", job->uncertainty,
               "Each pixel's uncertainty: floats (.npy, .tif) or a picture (.png)");
  command.path("--mask", job->mask, "A picture that is not 0 where pixels are missing, to fill in");
  command.path("--samples", job->samples, "Draws from a photo's posterior, as floats (.npy)");
  command.whole("--draws", job->draws, 1, "How many samples (default: 8)");
  command.path("--reference", job->reference, "The clean picture, to report PSNR against");
  command.path("--report", job->page, "An .html page: before, after, uncertainty and the noise");
  command.path("--prior", job->prior, "A prior from 'heatbath train' (default: built in)");
  add_effort_options(command, options.effort);
  add_run_options(command, options.run);
  add_json_flag(command, job->json);
  command.action([job] { return run(*job); });
}

}  // namespace heatbath::cli
