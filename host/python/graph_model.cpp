// FactorGraph. It never changes once it is made, so jobs can read it without the GIL.

#include <nanobind/stl/string_view.h>

#include <array>
#include <tuple>

#include "bindings.hpp"
#include "heatbath/graph.hpp"
#include "heatbath/model_file.hpp"
#include "results.hpp"

namespace heatbath::python {
namespace {

using Domain = QuadraticEnergy::Domain;
using Doubles = nb::ndarray<const double, nb::c_contig>;

const Choices<Domain> kDomains{{"spin", Domain::spin}, {"binary", Domain::binary}};

/// While millions of lists are made, Python's collector would search them for cycles over and over.
class WithoutCollector {
 public:
  WithoutCollector() = default;
  ~WithoutCollector() {
    if (was_on_) PyGC_Enable();
  }

  WithoutCollector(const WithoutCollector&) = delete;
  WithoutCollector& operator=(const WithoutCollector&) = delete;

 private:
  bool was_on_ = PyGC_Disable() != 0;
};

std::vector<int> indices_in(const char* name, nb::handle given) {
  std::vector<int> indices;
  Arguments::convert(name, given, indices);
  return indices;
}

void add_factor(FactorGraph& model, const std::vector<int>& scope, const Doubles& table) {
  const auto size = static_cast<std::int64_t>(model.table_size(scope));
  Shape wanted;
  for (const int variable : scope) wanted.push_back(model.cardinalities()[variable]);
  const Shape shape(table.shape_ptr(), table.shape_ptr() + table.ndim());
  if (shape != wanted && shape != Shape{size}) {
    throw InputError(nb::str("the table must have the shape {}, not {}")
                         .format(nb::tuple(nb::cast(wanted)), nb::tuple(nb::cast(shape)))
                         .c_str());
  }
  model.add_factor(scope, {table.data(), table.size()});
}

FactorGraph of_tables(nb::handle cardinalities, const nb::list& factors) {
  const std::vector<int> states = indices_in("cardinalities", cardinalities);
  FactorGraph model = naming("cardinalities: ", [&] { return FactorGraph(states); });
  for (const nb::handle factor : factors) {
    const std::string name = "factors[" + std::to_string(model.scopes().size()) + "]";
    const std::vector<int> scope = indices_in(("a variable of " + name).c_str(), factor[0]);
    naming(name + ": ", [&] { add_factor(model, scope, nb::cast<Doubles>(factor[1])); });
  }
  return model;
}

FactorGraph of_energy(const Doubles& linear, const nb::ndarray<const int, nb::c_contig>& ends,
                      const Doubles& weights, nb::kwargs given) {
  Arguments arguments(std::move(given));
  QuadraticEnergy energy{.linear = {linear.data(), linear.data() + linear.size()}};
  arguments.choose("vartype", energy.domain, kDomains);
  arguments.read("max_cut", energy.max_cut);
  energy.edges.reserve(weights.size());
  for (std::size_t i = 0; i < weights.size(); ++i) {
    energy.edges.push_back({ends.data()[2 * i], ends.data()[2 * i + 1], weights.data()[i]});
  }
  return naming("linear, edges and weights: ", [&] { return FactorGraph(std::move(energy)); });
}

FactorGraph of_text(nb::handle text, nb::kwargs given) {
  std::optional<Domain> domain;
  Arguments(std::move(given)).choose("vartype", domain, kDomains);
  FactorGraph model = [bytes = text_of(text)] {
    const WithoutGil released;
    return FactorGraph::parse(bytes);
  }();
  if (domain && !model.set_domain(*domain)) {
    throw InputError("vartype is for a COO file that does not give its own");
  }
  return model;
}

std::string as_text(const FactorGraph& model, nb::kwargs given) {
  ModelFormat format = model.quadratic() ? ModelFormat::coo : ModelFormat::uai;
  Arguments(std::move(given))
      .choose<ModelFormat>(
          "format", format,
          {{"uai", ModelFormat::uai}, {"coo", ModelFormat::coo}, {"qubo", ModelFormat::qbsolv}});
  check_model_format(model, format);
  return model_file(model, format);
}

nb::list factors_of(const FactorGraph& model) {
  nb::list factors;
  for (std::size_t i = 0; i < model.scopes().size(); ++i) {
    const std::vector scope(model.scopes()[i].begin(), model.scopes()[i].end());
    Shape shape;
    for (const int variable : scope) shape.push_back(model.cardinalities()[variable]);
    std::vector table(model.tables()[i].begin(), model.tables()[i].end());
    factors.append(nb::make_tuple(scope, array_of(std::move(table), shape)));
  }
  return factors;
}

nb::object energy_of(const FactorGraph& model) {
  if (!model.quadratic()) return nb::none();
  const QuadraticEnergy& energy = *model.quadratic();
  std::vector<int> ends;
  std::vector<double> weights;
  for (const auto& [u, v, weight] : energy.edges) {
    ends.insert(ends.end(), {u, v});
    weights.push_back(weight);
  }
  const auto edges = std::ssize(weights);
  return result_class("QuadraticEnergy")(
      "linear"_a = array_of(std::vector(energy.linear), {model.variables()}),
      "edges"_a = array_of(std::move(ends), {edges, 2}),
      "weights"_a = array_of(std::move(weights), {edges}),
      "vartype"_a = energy.domain ? nb::cast(name_of(*energy.domain, kDomains)) : nb::none());
}

nb::list sets_in(const Lists<int>& sets) {
  const WithoutCollector paused;
  nb::list lists;
  for (std::size_t i = 0; i < sets.size(); ++i)
    lists.append(std::vector(sets[i].begin(), sets[i].end()));
  return lists;
}

nb::object structure_of(const FactorGraph& model) {
  const auto [edges, classes, cliques] = [&] {
    const WithoutGil released;
    const NeighbourGraph graph(model);
    return std::tuple(graph.edges(), graph.colour_classes(), graph.maximal_cliques());
  }();
  return result_class("Structure")(
      "variables"_a = model.variables(), "edges"_a = edges, "colour_classes"_a = sets_in(classes),
      "maximal_cliques"_a = cliques ? nb::object(sets_in(*cliques)) : nb::none());
}

bool are_independent(const FactorGraph& model, nb::handle first, nb::handle second,
                     nb::handle given) {
  const std::array sets{indices_in("first", first), indices_in("second", second),
                        indices_in("given", given)};
  return naming("first, second and given: ",
                [&] { return NeighbourGraph(model).separated(sets[0], sets[1], sets[2]); });
}

}  // namespace

void bind_graph_model(nb::module_& core) {
  nb::class_<FactorGraph>(core, "Graph")
      .def_static("of_tables", of_tables, "cardinalities"_a.none(), "factors"_a)
      .def_static("of_energy", of_energy)
      .def_static("of_text", of_text)
      .def("text", as_text)
      .def("kind", &FactorGraph::kind)
      .def("variables", &FactorGraph::variables)
      .def("cardinalities", &FactorGraph::cardinalities)
      .def("factors", factors_of)
      .def("energy", energy_of)
      .def("structure", structure_of)
      .def("independent", are_independent, "first"_a.none(), "second"_a.none(), "given"_a.none())
      .def("equals", &FactorGraph::operator==);
}

}  // namespace heatbath::python
