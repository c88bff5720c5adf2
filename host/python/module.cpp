// heatbath._core. The files in heatbath/ give its functions their signatures and documentation.

#include <nanobind/stl/string_view.h>

#include <cstring>

#include "bindings.hpp"
#include "heatbath/heatbath.hpp"
#include "results.hpp"

namespace heatbath::python {
namespace {

/// A message may quote a file that is not UTF-8.
void raise_as(const char* type, const Error& error) {
  const auto length = static_cast<Py_ssize_t>(std::strlen(error.what()));
  const nb::object message = nb::steal(PyUnicode_DecodeUTF8(error.what(), length, "replace"));
  PyErr_SetObject(nb::module_::import_("heatbath._errors").attr(type).ptr(), message.ptr());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    raise_as("InputError", error);
  } catch (const Error& error) {
    raise_as("Error", error);
  }
}

}  // namespace
}  // namespace heatbath::python

NB_MODULE(_core, core) {
  using namespace heatbath::python;
  // Objects that a daemon thread or a traceback holds at exit are no fault of the caller's.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  core.attr("version") = heatbath::version();
  bind_pictures(core);
  bind_lattices(core);
  bind_densities(core);
  bind_graph_model(core);
  bind_graph_jobs(core);
}
