#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "cli/page/figures.hpp"
#include "cli/page/layout.hpp"
#include "cli/page/markup.hpp"

namespace heatbath::cli {
namespace {

// In pixels, where the window has room.
constexpr double kEdgeLength = 72;
constexpr double kMargin = 22;

/// Light, so that dark labels can be read on all of them.
std::string fill_of(const Node& node) {
  constexpr std::array kHues{205, 35, 150, 320, 60, 260, 0, 180};
  if (const int* kind = std::get_if<int>(&node.colour)) {
    const std::size_t round = *kind / kHues.size();
    return fmt::format("hsl({},{}%,{}%)", kHues[*kind % kHues.size()], 72 - round % 2 * 36,
                       72 + round % 3 * 8);
  }
  const double lean = 2 * std::clamp(std::get<double>(node.colour), 0.0, 1.0) - 1;
  return fmt::format("hsl({},85%,{:.0f}%)", lean < 0 ? 205 : 28, 98 - 38 * std::abs(lean));
}

std::string outline_of(const Node& node) {
  constexpr std::array kPaths = {
      "M-15,0A15,15 0 0 0 15,0A15,15 0 0 0-15,0Z",
      "M-15,-15H15V15H-15Z",
      "M-20,0L0,-20L20,0L0,20Z",
      "M-18,0L-9,-16H9L18,0L9,16H-9Z",
  };
  return fmt::format(R"(<path class="node{}" style="fill:{}" d="{}"/>)",
                     node.shape == Node::Shape::circle ? "" : " marked", fill_of(node),
                     kPaths[static_cast<int>(node.shape)]);
}

std::string legend_of(const std::vector<Node>& keys) {
  std::string entries;
  for (const Node& key : keys) {
    entries += fmt::format(R"(<li><svg width="18" height="18" viewBox="-20 -26 40 40">{}</svg>{})"
                           "</li>",
                           outline_of(key), escape(key.note));
  }
  return fmt::format(R"(<ul class="legend">{}</ul>)", entries);
}

}  // namespace

std::string graph_figure(const NeighbourGraph& graph, const Drawing& drawing) {
  const Layout layout(graph);
  const auto place_of = [&layout](int variable) {
    const Point& point = layout.points[variable];
    return fmt::format("{:.0f},{:.0f}", kMargin + kEdgeLength * point.x,
                       kMargin + kEdgeLength * point.y);
  };
  std::string edges;
  std::string nodes;
  for (int v = 0; v < graph.variables(); ++v) {
    for (const int u : graph.neighbours(v)) {
      if (u < v) edges += fmt::format("M{}L{}", place_of(u), place_of(v));
    }
    const Node node = drawing.node(v);
    nodes += fmt::format(R"svg(<g transform="translate({})"><title>{}</title>{})svg"
                         R"(<text dy=".35em">{}</text></g>)",
                         place_of(v), escape(node.note), outline_of(node), v);
  }
  return fmt::format(
      R"(<figure><figcaption>{0}</figcaption><svg class="graph" role="img" aria-label="{0}" )"
      R"(width="{1:.0f}" viewBox="0 0 {1:.0f} {2:.0f}"><path class="edges" d="{3}"/>{4}</svg>)"
      "{5}</figure>\n",
      escape(drawing.title), 2 * kMargin + kEdgeLength * layout.size.x,
      2 * kMargin + kEdgeLength * layout.size.y, edges, nodes, legend_of(drawing.legend));
}

}  // namespace heatbath::cli
