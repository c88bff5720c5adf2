#pragma once

#include "host/denoise/photo_result.hpp"
#include "host/denoise/verdict.hpp"
#include "host/model/photo_field.hpp"
#include "host/sampler/run.hpp"

namespace heatbath {

/// Samples the parts of a photograph, one after another, on one back end.
class PhotoChains {
 public:
  PhotoChains(Run& run, Backend& backend, const Plan& plan, int draws)
      : run_(run), backend_(backend), plan_(plan), draws_(draws) {}

  [[nodiscard]] PartPosterior sample(const PhotoView& view, const PhotoSurvey& survey,
                                     const PriorTables& prior, const PhotoPart& part);

  /// On all the parts so far.
  [[nodiscard]] const Verdict& verdict() const { return verdict_; }

 private:
  Run& run_;
  Backend& backend_;
  Plan plan_;
  int draws_;
  Verdict verdict_;
};

}  // namespace heatbath
