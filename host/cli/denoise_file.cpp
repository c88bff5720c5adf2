#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cli/denoise_findings.hpp"
#include "cli/denoise_hidden.hpp"
#include "cli/denoise_job.hpp"
#include "cli/mask.hpp"
#include "cli/paths.hpp"
#include "cli/progress.hpp"
#include "cli/reference.hpp"
#include "heatbath/npy.hpp"

namespace heatbath::cli {
namespace {

namespace fs = std::filesystem;

/// What is kept of a page's run, besides its pictures.
struct PageOutcome {
  Report findings;
  std::string brief;
  std::optional<Score> input_score;
};

/// A file's pages, each of which gives way to its result.
class FileRun {
 public:
  explicit FileRun(const DenoiseJob& job) : job_(job), pages_(read_pages(job.input)) {
    if (job.reference) clean_ = read_reference(*job.reference, pages_);
    if (job.mask) masks_ = read_masks(*job.mask, pages_);
    defer_interrupts();
    check_outputs();
  }

  DenoisedFile denoise_pages(DenoisePage& shown) {
    DenoiseOptions options = share_of(job_.options, pages_.size());
    for (std::size_t page = 0; page < pages_.size(); ++page) {
      if (job_.mask) options.mask = std::move(masks_[page]);
      denoise_page(page, options, shown);
      // Pages with one seed would share their Monte Carlo errors.
      options.run.seed = run_->seed + page + 1;
    }
    return {results(), *run_,
            pages_.size() == 1 ? outcomes_[0].brief : fmt::format("{} pages", pages_.size())};
  }

 private:
  void check_outputs() const {
    std::vector<NamedPath> paths{
        {"--reference", job_.reference}, {"--prior", job_.prior}, {"--mask", job_.mask}};
    check_output({"the output", job_.output}, {}, paths);
    check_pages_fit(job_.output, pages_);

    paths.push_back({"the input", job_.input});
    check_output({"--uncertainty", job_.uncertainty}, {".npy", ".tif", ".tiff", ".png"}, paths);
    if (job_.uncertainty) check_pages_fit(*job_.uncertainty, pages_);
    check_output({"--samples", job_.samples}, {".npy"}, paths);
    if (job_.samples && pages_.size() > 1) throw InputError("--samples needs an input of one page");
    check_page(job_.page, paths);
  }

  void denoise_page(std::size_t page, const DenoiseOptions& options, DenoisePage& shown) {
    Image& image = pages_[page];
    std::string name = job_.input.filename();
    std::string label = fmt::format("denoising {:.16}", name);  // The bar must fit one line.
    if (pages_.size() > 1) label += fmt::format(" {}/{}", page + 1, pages_.size());
    if (pages_.size() > 1) name += fmt::format(", page {} of {}", page + 1, pages_.size());
    infinities_ +=
        std::ranges::count_if(image.picture.values, [](float value) { return std::isinf(value); });
    const HiddenPixels hidden(image, options);
    Denoised result = with_progress(label, options, [&](const auto& with_bar) {
      return denoise(image.picture, hidden.left_out_of(with_bar));
    });
    hidden.put_back(result);

    tally(run_, result.run);
    converged_ = converged_ && result.converged;
    PageOutcome& outcome =
        outcomes_.emplace_back(PageOutcome{findings_of(result, options), brief_of(result)});
    if (job_.reference) {
      outcome.input_score =
          score_of(image.picture, clean_[page].picture, result.model != DenoiseModel::photo);
    }
    blank_out(image.picture, options.mask);
    samples_ = std::move(result.samples);
    if (job_.page) shown.add(name, image, result);
    image.picture = std::move(result.mean);
    if (job_.uncertainty) uncertainty_.push_back({std::move(result.uncertainty)});
  }

  void score_output(std::string_view bytes) {
    const std::vector<Image> written = decode_pages(bytes);
    for (std::size_t page = 0; page < pages_.size(); ++page) {
      const Score& before = *outcomes_[page].input_score;
      const Picture after = unconvert(written[page].picture, pages_[page].picture);
      add_scores(outcomes_[page].findings, before,
                 score_of(after, clean_[page].picture, before.wrong_share.has_value()));
    }
  }

  void add_findings(Results& results) const {
    if (pages_.size() == 1) return results.append(outcomes_[0].findings);
    results.append_fields(outcomes_[0].findings);
    for (std::size_t page = 0; page < pages_.size(); ++page) {
      results["pages"].push_back(outcomes_[page].findings.fields());
      results.line(fmt::format("page {}", page + 1), outcomes_[page].brief);
    }
  }

  void add_uncertainty(Results& results, const fs::path& path) {
    if (extension_of(path) == ".png") {
      Picture& picture = uncertainty_[0].picture;
      const float white = brightest(picture);
      picture = for_display(std::move(picture), 0, white);
      results["uncertainty_white"] = white;
      results.line("scale", fmt::format("black is an uncertainty of 0, white of {:.4g}", white));
    }
    results.add_file("uncertainty", path, encode_pages(path, uncertainty_).bytes);
  }

  void add_samples(Results& results, const fs::path& path) {
    const Picture& like = pages_[0].picture;
    std::vector<std::int64_t> shape{std::ssize(samples_), like.height, like.width};
    if (like.channels > 1) shape.push_back(like.channels);
    std::vector<float> values;
    values.reserve(samples_.size() * like.values.size());
    for (Picture& sample : samples_) {
      values.insert(values.end(), sample.values.begin(), sample.values.end());
      sample = {};
    }
    results["draws"] = samples_.size();
    results.add_file("samples", path, encode_npy(values, shape));
  }

  Results results() {
    EncodedImage output = encode_pages(job_.output, pages_);
    if (job_.reference) score_output(output.bytes);
    Results results;
    add_findings(results);
    results["converged"] = converged_;
    results.add_run(*run_);
    results["input"] = job_.input.string();
    results.add_file("output", job_.output, std::move(output.bytes));
    if (infinities_ > 0) {
      output.notes.push_back(
          fmt::format("infinite values were taken for missing, and filled in: {}", infinities_));
    }
    results.add_notes(output.notes);
    if (job_.uncertainty) add_uncertainty(results, *job_.uncertainty);
    if (job_.samples) add_samples(results, *job_.samples);
    if (!converged_) {
      results.add_doubt(
          fmt::format("the result was written, but the run was too short to trust it; {}",
                      run_->ending == Ending::time_limit ? "raise --time-limit"
                                                         : "run again with more --sweeps"));
    }
    return results;
  }

  const DenoiseJob& job_;
  std::vector<Image> pages_;
  std::vector<Image> clean_;
  std::vector<Mask> masks_;
  std::vector<Image> uncertainty_;
  std::vector<Picture> samples_;
  std::vector<PageOutcome> outcomes_;
  std::optional<RunReport> run_;
  std::int64_t infinities_ = 0;
  bool converged_ = true;
};

}  // namespace

DenoisedFile denoise_file(const DenoiseJob& job, DenoisePage& page) {
  return FileRun(job).denoise_pages(page);
}

}  // namespace heatbath::cli
