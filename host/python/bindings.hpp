#pragma once

#include <nanobind/nanobind.h>

namespace heatbath::python {

void bind_pictures(nanobind::module_& core);
void bind_lattices(nanobind::module_& core);
void bind_densities(nanobind::module_& core);
void bind_graph_model(nanobind::module_& core);
void bind_graph_jobs(nanobind::module_& core);

}  // namespace heatbath::python
