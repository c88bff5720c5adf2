#pragma once

#include <string>
#include <string_view>

#include "cli/page.hpp"

namespace heatbath::cli {

std::string picture_figure(std::string_view png_bytes, std::string_view caption);

std::string plot_figure(const Plot& plot);

std::string graph_figure(const NeighbourGraph& graph, const Drawing& drawing);

}  // namespace heatbath::cli
