// The frame is laid out in percentages and the titles in HTML, so that text keeps its size, and
// wraps, at any width.

#include <fmt/format.h>

#include <array>

#include "cli/page/curve.hpp"
#include "cli/page/figures.hpp"
#include "cli/page/markup.hpp"

namespace heatbath::cli {
namespace {

constexpr std::size_t kColours = 7;  // --colour0 to --colour6 in the style sheet.
constexpr std::array kDashes = {"none", "7 5", "1 4"};

/// The width of the narrowest figure, in digits of a tick's label.
constexpr double kFigureDigits = 38;

std::string with_minus_signs(std::string_view number) {
  std::string text;
  for (const char& letter : number) text += letter == '-' ? "\u2212" : std::string_view(&letter, 1);
  return text;
}

std::string in_pen(std::size_t index, std::string_view paths) {
  return fmt::format(R"svg(<g style="color:var(--colour{});--dashes:{}">{}</g>)svg",
                     index % kColours, kDashes[index / kColours % kDashes.size()], paths);
}

std::string_view swatch(Curve::Style style) {
  if (style == Curve::Style::steps) return R"(<path class="area" d="M1,1H21V11H1Z"/>)";
  if (style == Curve::Style::line) return R"(<path class="line" d="M1,6H21"/>)";
  return R"(<path class="thin line" d="M1,6H21"/><path class="dots" d="M11,6h.1"/>)";
}

std::string legend(const std::vector<Curve>& curves) {
  std::string entries;
  int named = 0;
  for (std::size_t index = 0; index < curves.size(); ++index) {
    const Curve& curve = curves[index];
    if (curve.name.empty()) continue;
    ++named;
    entries += fmt::format(R"(<li><svg width="22" height="12">{}</svg>{}</li>)",
                           in_pen(index, swatch(curve.style)), escape(curve.name));
  }
  return named < 2 ? "" : fmt::format(R"(<ul class="legend">{}</ul>)", entries);
}

std::string axis_title(std::string_view label, const Axis& axis) {
  if (axis.origin.empty()) return escape(label);
  return fmt::format("{} (relative to {})", escape(label), with_minus_signs(axis.origin));
}

/// Labels every tick, or every second or third where they would crowd an axis of `digits` digits.
std::string x_ticks(const Axis& axis, double digits) {
  const std::vector<Tick>& ticks = axis.ticks;
  if (ticks.empty()) return "";
  const double room = digits * (ticks[1].position - ticks[0].position);
  const auto needed = static_cast<double>(axis.longest_label() + 1);
  const auto stride =
      std::min(static_cast<std::size_t>(std::ceil(needed / room)), ticks.size() - 1);
  const std::size_t zero = std::ranges::find(ticks, "0", &Tick::label) - ticks.begin();
  const bool through_zero = zero < ticks.size() && zero % stride + stride < ticks.size();
  const std::size_t first = through_zero ? zero % stride : 0;

  std::string text;
  for (std::size_t index = 0; index < ticks.size(); ++index) {
    const double percent = 100 * ticks[index].position;
    text += fmt::format(R"(<line x1="{0:.2f}%" x2="{0:.2f}%" y2="100%"/>)", percent);
    if (index % stride != first) continue;
    text += fmt::format(R"(<text x="{:.2f}%" y="100%" dy="1.4em">{}</text>)", percent,
                        with_minus_signs(ticks[index].label));
  }
  return text;
}

std::string y_ticks(const Axis& axis) {
  std::string text;
  for (const Tick& tick : axis.ticks) {
    text += fmt::format(R"(<line y1="{0:.2f}%" y2="{0:.2f}%" x2="100%"/>)"
                        R"(<text class="y" x="-6" y="{0:.2f}%" dy=".35em">{1}</text>)",
                        100 * (1 - tick.position), with_minus_signs(tick.label));
  }
  return text;
}

std::string canvas(const std::vector<Curve>& curves, const Axis& x, const Axis& y) {
  if (y.ticks.empty()) return R"(<text x="50%" y="50%">no finite values</text>)";
  std::string histograms;
  std::string lines;
  for (std::size_t index = 0; index < curves.size(); ++index) {
    std::string& layer = curves[index].style == Curve::Style::steps ? histograms : lines;
    layer += in_pen(index, draw_curve(curves[index], x, y));
  }
  return fmt::format(R"(<svg viewBox="0 0 {0} {0}" preserveAspectRatio="none">{1}{2}</svg>)",
                     kCanvasSide, histograms, lines);
}

}  // namespace

std::string plot_figure(const Plot& plot) {
  Range x_range;
  Range y_range;
  for (const Curve& curve : plot.curves) include_curve(curve, x_range, y_range);
  const Axis x = make_axis(x_range);
  const Axis y = make_axis(y_range);

  // In digits. A label at either end of the x axis hangs over it by half its length, part of
  // which the figure's own padding takes.
  const double right = std::max(static_cast<double>(x.longest_label()) / 2 - 1.5, 0.0);
  const double left = std::max(static_cast<double>(y.longest_label()) + 1.5, right);

  return fmt::format(
      R"(<figure><figcaption>{title}</figcaption><div class="y-title">{y_title}</div>)"
      R"(<div class="chart" style="padding:0 {right}ch 0 {left}ch">)"
      R"(<svg role="img" aria-label="{title}">{x_ticks}{y_ticks})"
      R"(<rect width="100%" height="100%"/>{canvas}</svg>)"
      R"(<div class="x-title">{x_title}</div></div>{legend}</figure>)"
      "\n",
      fmt::arg("title", escape(plot.title)), fmt::arg("left", left), fmt::arg("right", right),
      fmt::arg("x_title", axis_title(plot.x_label, x)),
      fmt::arg("y_title", axis_title(plot.y_label, y)),
      fmt::arg("x_ticks", x_ticks(x, kFigureDigits - left - right)),
      fmt::arg("y_ticks", y_ticks(y)), fmt::arg("canvas", canvas(plot.curves, x, y)),
      fmt::arg("legend", legend(plot.curves)));
}

}  // namespace heatbath::cli
