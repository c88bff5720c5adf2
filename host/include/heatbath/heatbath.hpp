#pragma once

#include <string_view>

#include "heatbath/denoise.hpp"
#include "heatbath/error.hpp"
#include "heatbath/estimate.hpp"
#include "heatbath/fit.hpp"
#include "heatbath/graph.hpp"
#include "heatbath/infer.hpp"
#include "heatbath/ising.hpp"
#include "heatbath/mh.hpp"
#include "heatbath/model_file.hpp"
#include "heatbath/picture.hpp"
#include "heatbath/potts.hpp"
#include "heatbath/prior.hpp"
#include "heatbath/process_group.hpp"
#include "heatbath/run.hpp"
#include "heatbath/sampler.hpp"
#include "heatbath/together.hpp"
#include "heatbath/train.hpp"

namespace heatbath {

/// The library's version, as "major.minor.patch".
std::string_view version();

}  // namespace heatbath
