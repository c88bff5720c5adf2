#pragma once

#include <span>

#include "host/denoise/photo_result.hpp"
#include "host/denoise/verdict.hpp"
#include "host/model/photo_field.hpp"
#include "host/sampler/run.hpp"

namespace heatbath {

/// Samples the parts of a photograph, one after another, on one back end. Other threads meanwhile
/// make the starts of the next parts and blend the last, which changes no byte.
class PhotoChains {
 public:
  /// `fields` is the number of parts in all the views.
  PhotoChains(Run& run, Backend& backend, const Plan& plan, const DenoiseOptions& options,
              double fields);

  void sample(const PhotoView& view, const PhotoSurvey& survey, const PriorTables& prior,
              std::span<const PhotoPart> parts, PhotoResult& result);

  /// On all the parts so far.
  [[nodiscard]] const Verdict& verdict() const { return verdict_; }

 private:
  [[nodiscard]] PartPosterior sample(const PhotoStart& start, const PhotoSurvey& survey,
                                     const PriorTables& prior, const PhotoPart& part);

  Run& run_;
  Backend& backend_;
  Plan plan_;
  int draws_;
  int spare_threads_;
  double fields_;
  int fields_done_ = 0;
  Verdict verdict_;
};

}  // namespace heatbath
