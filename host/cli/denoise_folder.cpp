#include <fmt/format.h>

#include <algorithm>
#include <new>

#include "cli/denoise_job.hpp"
#include "cli/paths.hpp"
#include "cli/progress.hpp"

namespace heatbath::cli {
namespace {

namespace fs = std::filesystem;

struct Listing {
  std::vector<fs::path> pictures;
  std::vector<std::string> others;
};

/// Names in order, without the hidden ones.
Listing list_folder(const fs::path& folder) {
  Listing listing;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const fs::path name = entry.path().filename();
    if (name.string().starts_with('.')) continue;
    std::error_code left_to_the_reader;
    if (has_image_extension(name) && !entry.is_directory(left_to_the_reader) &&
        !entry.is_other(left_to_the_reader)) {
      listing.pictures.push_back(name);
    } else {
      listing.others.push_back(name);
    }
  }
  if (error || listing.pictures.empty()) {
    throw InputError(fmt::format("cannot read the folder '{}': {}", folder.string(),
                                 error ? error.message() : "it has no pictures"));
  }
  std::ranges::sort(listing.pictures);
  std::ranges::sort(listing.others);
  return listing;
}

/// Neither need exist yet.
bool same_folder(const fs::path& first, const fs::path& second) {
  return fs::weakly_canonical(fs::absolute(first) / "") ==
         fs::weakly_canonical(fs::absolute(second) / "");
}

void make_folders(const DenoiseJob& job) {
  const std::vector<NamedPath> folders{
      {"OUT", job.output}, {"--uncertainty", job.uncertainty}, {"--samples", job.samples}};
  if (job.reference && !fs::is_directory(*job.reference)) {
    throw InputError("IN is a folder, so --reference must be one too");
  }
  for (const auto& [role, path] : folders) {
    if (!path) continue;
    if (!fs::is_directory(*path) && (fs::exists(*path) || has_image_extension(*path))) {
      throw InputError(
          fmt::format("IN is a folder, so {} must be one too, not '{}'", role, path->string()));
    }
    if (role != "OUT" && (same_folder(*path, job.input) || same_folder(*path, job.output))) {
      throw InputError(fmt::format("{} needs a folder other than IN and OUT", role));
    }
  }
  for (const auto& [role, path] : folders) {
    std::error_code error;
    if (path) fs::create_directories(*path, error);
    if (error) {
      throw InputError(fmt::format("cannot make '{}': {}", path->string(), error.message()));
    }
  }
}

class FolderRun {
 public:
  FolderRun(const DenoiseJob& job, std::size_t pictures)
      : job_(job), options_(share_of(job.options, pictures)), page_(job.input) {
    results_["input"] = job.input.string();
    results_["output"] = job.output.string();
    results_["files"] = results_["failed"] = Json::array();
  }

  void take(const fs::path& name) try {
    DenoisedFile file = denoise_file(job_for(name), page_);
    if (file.results.is_interrupted()) tally(run_, file.run);
    file.results.write();
    tally(run_, file.run);
    options_.run.seed = run_->seed;
    results_["files"].push_back(file.results.fields());
    results_.line(name.string() + " ", file.brief);
    for (const std::string& note : file.results.notes()) warn(about(name, note));
    for (const std::string& doubt : file.results.doubts()) results_.add_doubt(about(name, doubt));
  } catch (const Interrupted&) {
    throw;
  } catch (const InputError& error) {
    fail(name, Status::bad_input, error.what());
  } catch (const std::bad_alloc&) {
    fail(name, Status::failed, "out of memory");
  } catch (const std::exception& error) {
    fail(name, Status::failed, error.what());
  }

  Status finish() {
    if (!run_) return *failure_;
    sum_up();
    if (job_.page) results_.add_page(*job_.page, page_.page(), *run_);
    const Status status = results_.deliver(job_.json);
    return failure_.value_or(status);
  }

  /// Reports the pictures that were finished. The page would show an unfinished one too.
  Status stop(std::size_t pictures) {
    if (run_) {
      run_->ending = Ending::cancelled;
      sum_up();
      results_.print(job_.json);
    }
    warn(fmt::format("interrupted; {} of {} pictures were written", written(), pictures));
    return Status::interrupted;
  }

 private:
  [[nodiscard]] std::size_t written() const { return results_.fields().at("files").size(); }

  void sum_up() {
    results_.add_run(*run_);
    results_.line("output", fmt::format("{}: {} written, {} failed", job_.output.string(),
                                        written(), results_["failed"].size()));
  }

  static std::string about(const fs::path& name, std::string_view message) {
    return fmt::format("{}: {}", name.string(), message);
  }

  [[nodiscard]] DenoiseJob job_for(const fs::path& name) const {
    DenoiseJob job = job_;
    job.options = options_;
    job.input /= name;
    job.output /= name;
    if (job.reference) *job.reference /= name;
    if (job.uncertainty) *job.uncertainty /= name.string() + ".tif";
    if (job.samples) *job.samples /= name.string() + ".npy";
    if (job.mask && fs::is_directory(*job.mask)) *job.mask /= name;
    return job;
  }

  void fail(const fs::path& name, Status status, const char* reason) {
    if (failure_ != Status::failed) failure_ = status;
    results_["failed"].push_back({{"input", (job_.input / name).string()}, {"error", reason}});
    warn(about(name, reason));
    page_.add_failure(about(name, reason));
  }

  const DenoiseJob& job_;
  DenoiseOptions options_;
  DenoisePage page_;
  Results results_;
  std::optional<RunReport> run_;
  std::optional<Status> failure_;
};

}  // namespace

Status denoise_folder(const DenoiseJob& job) {
  const Listing listing = list_folder(job.input);
  defer_interrupts();
  make_folders(job);
  std::vector<NamedPath> paths{{"--prior", job.prior}};
  check_page(job.page, paths);
  if (const std::size_t others = listing.others.size(); others > 0) {
    warn(fmt::format("passing over what is not a picture file: '{}'{}", listing.others[0],
                     others > 1 ? fmt::format(" and {} more", others - 1) : ""));
  }

  FolderRun run(job, listing.pictures.size());
  try {
    for (const fs::path& name : listing.pictures) run.take(name);
    return run.finish();
  } catch (const Interrupted&) {
    return run.stop(listing.pictures.size());
  }
}

}  // namespace heatbath::cli
