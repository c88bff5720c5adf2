#pragma once

#include "host/denoise/sheet.hpp"

namespace heatbath {

/// The waves in some residuals that are too strong for white noise of that variance. They belong to
/// a weave or a lattice that the prior's windows are too small to see. Stripes along the rows or
/// the columns are left out, since a sensor makes those too.
Sheet lost_waves(const Sheet& residuals, const Sheet& variance);

}  // namespace heatbath
