#pragma once

#include <string>
#include <string_view>
#include <vector>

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

  [[nodiscard]] std::string html() const;

 private:
  void add_block(std::string_view markup);

  std::string title_;
  std::string warnings_;
  std::string body_;
  std::string figures_;  ///< Those since the last block, which share a grid.
};

}  // namespace heatbath::cli
