#include "host/model/narrowing.hpp"

#include <fmt/format.h>

#include "heatbath/error.hpp"
#include "host/model/picture.hpp"

namespace heatbath {

void Narrowing::check() const {
  constexpr double kLeastMagnitude = 1e-30;
  // Rounding by 1/256 of the range costs a picture with noise of 2% of it about 0.3 dB.
  constexpr double kLeastRangeOverRounding = 256;
  const double size = std::max(greatest_, -least_);
  if (size > kLargestFloat || (size > 0 && size < kLeastMagnitude)) {
    throw InputError(
        fmt::format("the picture's values reach {:g}; scale them to between {:g} and {:g}, or make "
                    "any that stand for no data NaN",
                    size, kLeastMagnitude, kLargestFloat));
  }
  if (least_ < greatest_ && kLeastRangeOverRounding * worst_rounding_ > greatest_ - least_) {
    throw InputError(
        "the picture's values differ by too little for 7 digits; subtract their offset");
  }
}

}  // namespace heatbath
