#pragma once

#include <string>

#include "cli/page.hpp"
#include "cli/page/axis.hpp"

namespace heatbath::cli {

/// Curves are drawn on a square of this side, which the page stretches to the plot's shape.
inline constexpr int kCanvasSide = 4000;

/// Widens the ranges to hold all that is drawn of a curve. Throws Error if its lengths differ.
void include_curve(const Curve& curve, Range& x, Range& y);

/// SVG paths in the current colour, with the classes of the style sheet.
std::string draw_curve(const Curve& curve, const Axis& x, const Axis& y);

}  // namespace heatbath::cli
