#include "cli/page.hpp"

#include <fmt/format.h>

#include "cli/page/figures.hpp"
#include "cli/page/markup.hpp"
#include "cli/page/style_sheet.hpp"

namespace heatbath::cli {
namespace {

constexpr std::string_view kDocument = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{0}</title>
<style>{1}</style>
</head>
<body>
<h1>{0}</h1>
{2}{3}</body>
</html>
)";

/// In bytes. A number and its error stay on one line; a file's name or a sentence may wrap.
constexpr std::size_t kLongestUnbrokenCell = 32;

std::string table_row(std::string_view tag, const std::vector<std::string>& cells) {
  std::string row = "<tr>";
  for (const std::string& cell : cells) {
    row += fmt::format("<{0}{1}>{2}</{0}>", tag,
                       cell.size() > kLongestUnbrokenCell ? R"( class="long")" : "", escape(cell));
  }
  return row + "</tr>\n";
}

std::string grid(std::string_view figures) {
  return figures.empty() ? "" : fmt::format("<div class=\"figures\">\n{}</div>\n", figures);
}

}  // namespace

Page::Page(std::string_view title) : title_(escape(title)) {}

void Page::heading(std::string_view text) { add_block(fmt::format("<h2>{}</h2>\n", escape(text))); }

void Page::paragraph(std::string_view text) { add_block(fmt::format("<p>{}</p>\n", escape(text))); }

void Page::warning(std::string_view text) {
  warnings_ += fmt::format("<p class=\"warning\"><strong>Warning:</strong> {}</p>\n", escape(text));
}

void Page::table(const std::vector<std::vector<std::string>>& rows) {
  if (rows.empty()) return;
  std::string body;
  for (std::size_t row = 1; row < rows.size(); ++row) body += table_row("td", rows[row]);
  add_block(
      fmt::format("<div class=\"table\"><table><thead>{}</thead><tbody>{}</tbody></table></div>\n",
                  table_row("th", rows.front()), body));
}

void Page::picture(std::string_view png_bytes, std::string_view caption) {
  figures_ += picture_figure(png_bytes, caption);
}

void Page::plot(const Plot& plot) { figures_ += plot_figure(plot); }

void Page::graph(const NeighbourGraph& graph, const Drawing& drawing) {
  if (graph.variables() <= Drawing::kMostVariables && graph.edges() <= Drawing::kMostEdges) {
    figures_ += graph_figure(graph, drawing);
  } else {
    paragraph(fmt::format("The graph is not drawn, since it has over {} variables or {} edges.",
                          Drawing::kMostVariables, Drawing::kMostEdges));
  }
}

std::string Page::html() const {
  return fmt::format(kDocument, title_, kStyleSheet, warnings_ + body_, grid(figures_));
}

void Page::add_block(std::string_view markup) {
  body_ += grid(figures_);
  figures_.clear();
  body_ += markup;
}

}  // namespace heatbath::cli
