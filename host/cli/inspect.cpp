#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>

#include "cli/commands.hpp"
#include "cli/graph_files.hpp"
#include "cli/paths.hpp"
#include "cli/results.hpp"
#include "cli/run_options.hpp"

namespace heatbath::cli {
namespace {

constexpr std::size_t kMostMembersShown = 30;
constexpr std::size_t kMostSetsOnPage = 50;

struct Arguments {
  std::filesystem::path model;
  std::vector<std::vector<int>> sets;
  std::vector<int> given;
  std::optional<std::filesystem::path> page;
  RunOptions run;
  bool json = false;
};

std::string braced(std::span<const int> set) { return fmt::format("{{{}}}", fmt::join(set, ",")); }

std::string range_of(const auto& values) {
  const auto [least, most] = std::ranges::minmax(values);
  return least == most ? fmt::format("{}", least) : fmt::format("{} to {}", least, most);
}

/// How many sets there are, and the sets themselves if they are short, or else their sizes.
std::string describe(const Lists<int>& sets) {
  std::string members;
  std::vector<std::size_t> sizes(sets.size());
  for (std::size_t i = 0; i < sets.size(); ++i) {
    sizes[i] = sets[i].size();
    if (sets.values.size() <= kMostMembersShown) members.append(" ").append(braced(sets[i]));
  }
  return members.empty() ? fmt::format("{}, of size {}", sets.size(), range_of(sizes))
                         : fmt::format("{}:{}", sets.size(), members);
}

void add_sizes(Report& report, const FactorGraph& model, const NeighbourGraph& graph) {
  std::vector<std::size_t> degrees(model.variables());
  for (int i = 0; i < model.variables(); ++i) degrees[i] = graph.neighbours(i).size();
  report["kind"] = model.kind();
  report["variables"] = model.variables();
  report["cardinalities"] = model.cardinalities();
  report["factors"] = model.scopes().size();
  report["edges"] = graph.edges();
  report.line("kind", model.kind());
  report.line("variables", fmt::format("{}, with {} states", model.variables(),
                                       range_of(model.cardinalities())));
  if (model.scopes().size() > 0) report.line("factors", describe(model.scopes()));
  report.line("edges", fmt::format("{}, {} at a variable", graph.edges(), range_of(degrees)));
}

void add_structure(Report& report, const Lists<int>& classes,
                   const std::optional<Lists<int>>& cliques, bool json) {
  report["colours"] = classes.size();
  if (json) report.add_written("colour_classes", as_json(classes));
  report.line("colours", describe(classes));

  if (json) report.add_written("maximal_cliques", cliques ? as_json(*cliques) : "null");
  report.line("max. cliques", cliques ? describe(*cliques) : "too many to list");
  if (json && !cliques) warn("there are too many maximal cliques to list");
}

Drawing drawing_of(const FactorGraph& model, const Lists<int>& classes,
                   const Arguments& arguments) {
  std::vector<int> colours(model.variables());
  Drawing drawing{.title = "Variables by colour class"};
  for (int colour = 0; colour < std::ssize(classes); ++colour) {
    for (const int variable : classes[colour]) colours[variable] = colour;
    drawing.legend.push_back({.colour = colour, .note = fmt::format("class {}", colour)});
  }
  std::vector<Node::Shape> shapes(model.variables(), Node::Shape::circle);
  const auto mark = [&](const std::vector<int>& set, Node::Shape shape, const char* role) {
    for (const int variable : set) shapes[variable] = shape;
    if (!set.empty()) drawing.legend.push_back({.shape = shape, .note = role});
  };
  if (!arguments.sets.empty()) {
    mark(arguments.sets[0], Node::Shape::diamond, "first set");
    mark(arguments.sets[1], Node::Shape::hexagon, "second set");
    mark(arguments.given, Node::Shape::square, "given");
  }
  drawing.node = [&model, colours, shapes](int v) {
    return Node{colours[v], shapes[v],
                fmt::format("class {}, {} states", colours[v], model.cardinalities()[v])};
  };
  return drawing;
}

void add_sets(Page& page, std::string_view heading, const Lists<int>& sets) {
  std::vector<std::vector<std::string>> rows{{"", "Size", "Variables"}};
  for (std::size_t i = 0; i < std::min(sets.size(), kMostSetsOnPage); ++i) {
    const auto shown = sets[i].first(std::min(sets[i].size(), kMostMembersShown));
    rows.push_back({std::to_string(i), std::to_string(sets[i].size()),
                    fmt::format("{}{}", fmt::join(shown, ", "),
                                shown.size() < sets[i].size() ? ", ..." : "")});
  }
  page.heading(heading);
  page.table(rows);
  if (sets.size() > kMostSetsOnPage)
    page.paragraph(fmt::format("--json has the other {}.", sets.size() - kMostSetsOnPage));
}

Status run(const Arguments& arguments) {
  const auto& [path, sets, given, page_path, options, json] = arguments;
  if (sets.empty() && !given.empty()) throw InputError("--given needs --independent");
  if (options.device == Device::cuda) throw InputError("inspect has no work for --device cuda");
  const FactorGraph model = parse_file(path, FactorGraph::parse);
  std::vector<NamedPath> paths{{"the model", path}};
  check_page(page_path, paths);
  const auto start = std::chrono::steady_clock::now();
  const NeighbourGraph graph(model);
  const bool independent = !sets.empty() && graph.separated(sets[0], sets[1], given);
  const Lists<int> classes = graph.colour_classes();
  const std::optional<Lists<int>> cliques = graph.maximal_cliques();

  Results report;
  add_sizes(report, model, graph);
  add_structure(report, classes, cliques, json);
  if (!sets.empty()) {
    report["independent"] = independent;
    report.line("independent", fmt::format("{}: {} path from {} to {} avoids {}",
                                           independent ? "yes" : "no", independent ? "no" : "a",
                                           braced(sets[0]), braced(sets[1]), braced(given)));
  }
  report["seed"] = options.seed ? Json(*options.seed) : Json();
  report["device"] = "cpu";
  report["seconds"] =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  if (page_path) {
    Page page("The graph of a model");
    page.table(report.table(path.filename().string()));
    page.graph(graph, drawing_of(model, classes, arguments));
    add_sets(page, "Colour classes", classes);
    if (cliques) add_sets(page, "Maximal cliques", *cliques);
    report.add_file("report", *page_path, page.html());
  }
  report.write_and_print(json);
  return Status::done;
}

}  // namespace

void add_inspect(Command& program) {
  Command command =
      program.subcommand("inspect", "Shows a model's sizes, colours, cliques and independences.",
                         "heatbath inspect data/models/six.uai --independent 0 3 --given 1,4");
  const auto arguments = std::make_shared<Arguments>();
  command.path("MODEL", arguments->model, "A UAI, dimod COO, qbsolv or Gset file");
  command.two_index_lists("--independent", arguments->sets,
                          "Whether the graph separates these two sets of variables, from 0");
  command.indices("--given", arguments->given, "The variables that are known (default: none)");
  command.path("--report", arguments->page, "Write a page that draws a small graph (.html)");
  command.whole("--seed", arguments->run.seed, std::uint64_t{0},
                "Only reported: nothing is drawn at random");
  add_device_options(command, arguments->run);
  add_json_flag(command, arguments->json);
  command.action([arguments] { return run(*arguments); });
}

}  // namespace heatbath::cli
