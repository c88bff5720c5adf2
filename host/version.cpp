#include "heatbath/heatbath.hpp"

namespace heatbath {

std::string_view version() { return HEATBATH_VERSION; }

}  // namespace heatbath
