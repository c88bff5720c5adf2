#include "host/model/narrowing.hpp"

#include <fmt/format.h>

#include "heatbath/error.hpp"
#include "host/model/picture.hpp"

namespace heatbath {

void Narrowing::check() const {
  constexpr double kLeastMagnitude = 1e-30;
  constexpr double kLeastLevels = 4096;
  const double size = std::max(greatest_, -least_);
  if (size > kLargestFloat || (size > 0 && size < kLeastMagnitude)) {
    throw InputError(
        fmt::format("the picture's values reach {:g}; scale them to between {:g} and {:g}, or make "
                    "any that stand for no data NaN",
                    size, kLeastMagnitude, kLargestFloat));
  }
  if (least_ < greatest_ && kLeastLevels * worst_rounding_ > greatest_ - least_) {
    throw InputError(
        "the picture's values differ by too little for 7 digits; subtract their offset");
  }
}

}  // namespace heatbath
