#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "heatbath/graph.hpp"

namespace heatbath::cli {

/// A point that is NaN or infinite leaves a gap.
struct Curve {
  enum class Style {
    line,
    points,  ///< Markers, joined by a thin line.
    steps,   ///< A filled histogram. `x` holds the edges, so it has one more value than `y`.
  };

  std::string name;
  std::vector<double> x;
  std::vector<double> y;
  std::vector<double> error;  ///< Empty, or the half-length of each point's error bar.
  Style style = Style::line;
};

/// It has a legend if two or more of its curves have names.
struct Plot {
  std::string title;
  std::string x_label;
  std::string y_label;
  std::vector<Curve> curves;
};

/// How a variable looks in a drawing.
struct Node {
  enum class Shape { circle, square, diamond, hexagon };

  /// A class from 0, each with a hue of its own; or a share, from blue at 0 over white to orange.
  std::variant<int, double> colour = 0.5;
  Shape shape = Shape::circle;
  std::string note;  ///< Shown under the pointer, or in the legend beside the node.
};

struct Drawing {
  static constexpr int kMostVariables = 200;
  static constexpr std::size_t kMostEdges = 800;

  std::string title;
  std::function<Node(int variable)> node;
  std::vector<Node> legend;
};

/// One HTML file that needs no script and no network. Any bytes given as text are shown as text.
/// Consecutive plots and pictures sit side by side, as far as the window allows.
class Page {
 public:
  explicit Page(std::string_view title);

  void heading(std::string_view text);
  void paragraph(std::string_view text);

  /// It goes under the title, whenever it is added.
  void warning(std::string_view text);

  /// The first row is the header.
  void table(const std::vector<std::vector<std::string>>& rows);

  void picture(std::string_view png_bytes, std::string_view caption);

  /// Throws Error if the lengths of a curve's vectors do not match.
  void plot(const Plot& plot);

  /// A graph beyond a Drawing's limits gets a sentence instead.
  void graph(const NeighbourGraph& graph, const Drawing& drawing);

  [[nodiscard]] std::string html() const;

 private:
  void add_block(std::string_view markup);

  std::string title_;
  std::string warnings_;
  std::string body_;
  std::string figures_;  ///< Those since the last block, which share a grid.
};

}  // namespace heatbath::cli
