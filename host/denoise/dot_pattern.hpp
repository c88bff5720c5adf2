#pragma once

#include <vector>

namespace heatbath {

struct Dot {
  int x;
  int y;
  int channel;
};

/// Whether many of `some` lie a fixed step from one of `all`, as on dotted paper or in a printed
/// screen. Both must be in the order of rows.
bool is_dot_pattern(const std::vector<Dot>& some, const std::vector<Dot>& all);

}  // namespace heatbath
