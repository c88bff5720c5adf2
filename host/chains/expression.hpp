#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "host/chains/code.hpp"

namespace heatbath {

struct ParsedExpression {
  Code code;
  std::vector<std::string> names;
};

/// With no `names`, any name that is not a function or a constant is a variable, and they are put
/// in alphabetical order, x2 before x10. Throws an InputError that points at the place.
ParsedExpression parse_expression(std::string_view text, const std::vector<std::string>& names);

/// "character 5 of the log density: ...-lo>>>g(x)...", for a place counted from 1.
std::string point_at(std::string_view text, int place);

}  // namespace heatbath
