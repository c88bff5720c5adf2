#include "arguments.hpp"

#include <algorithm>

namespace heatbath::python {

ArrayView view_of(nb::handle array) {
  const auto numbers = nb::cast<nb::ndarray<nb::ro, nb::device::cpu>>(array, false);
  ArrayView view;
  view.shape.assign(numbers.shape_ptr(), numbers.shape_ptr() + numbers.ndim());
  view.strides.assign(numbers.stride_ptr(), numbers.stride_ptr() + numbers.ndim());
  std::size_t extent = 1;
  for (std::size_t axis = 0; axis < numbers.ndim(); ++axis) {
    extent += (view.shape[axis] - 1) * view.strides[axis];
  }
  if (numbers.dtype() == nb::dtype<float>()) {
    view.values = std::span(static_cast<const float*>(numbers.data()), extent);
  } else {
    view.values = std::span(static_cast<const double*>(numbers.data()), extent);
  }
  return view;
}

std::string_view text_of(nb::handle bytes) {
  const auto text = nb::cast<nb::bytes>(bytes);
  return {text.c_str(), text.size()};
}

nb::handle Arguments::take(const char* name) {
  taken_.push_back(name);
  PyObject* value = PyDict_GetItemString(given_.ptr(), name);
  return value != nullptr ? value : Py_None;
}

void Arguments::read(Effort& effort, const char* sweeps) {
  read("chains", effort.chains);
  read("warmup", effort.warmup);
  read(sweeps, effort.sweeps);
}

void Arguments::read(RunOptions& run) {
  read("seed", run.seed);
  choose<Device>("device", run.device,
                 {{"auto", Device::automatic}, {"cpu", Device::cpu}, {"cuda", Device::cuda}});
  read("threads", run.threads);
  read("simd", run.simd);
  if (const auto usable = instruction_sets();
      run.simd && std::ranges::count(usable, *run.simd) == 0) {
    throw InputError(nb::str("simd must be one of {} on this CPU").format(usable).c_str());
  }
  read("time_limit", run.time_limit);
  if (const nb::handle path = take("checkpoint"); !path.is_none()) {
    PyObject* bytes = nullptr;
    if (PyUnicode_FSConverter(path.ptr(), static_cast<void*>(&bytes)) == 0) {
      PyErr_Clear();
      refuse("checkpoint", path, "a path");
    }
    run.checkpoint = text_of(nb::steal(bytes));
  }
  read("checkpoint_every", run.checkpoint_every);
}

void Arguments::refuse_others() const {
  for (const auto& [key, value] : given_) {
    const auto name = nb::cast<std::string>(key);
    if (std::ranges::find(taken_, name) == taken_.end()) {
      throw nb::type_error(("unexpected keyword argument '" + name + "'").c_str());
    }
  }
}

void Arguments::refuse(const char* name, nb::handle value, const char* expected) {
  throw nb::type_error(
      (std::string(name) + " must be " + expected + ", not " + nb::inst_name(value).c_str())
          .c_str());
}

void Arguments::convert(const char* name, nb::handle value, bool& target) {
  if (!nb::isinstance<nb::bool_>(value) &&
      !nb::isinstance(value, nb::module_::import_("numpy").attr("bool_"))) {
    refuse(name, value, "True or False");
  }
  target = static_cast<bool>(nb::bool_(value));
}

void Arguments::convert(const char* name, nb::handle value, double& target) {
  if (!nb::try_cast(value, target)) refuse(name, value, "a number");
}

void Arguments::convert(const char* name, nb::handle value, std::string& target) {
  if (!nb::try_cast(value, target)) refuse(name, value, "a string");
}

nb::object Arguments::index_of(const char* name, nb::handle value) {
  nb::object index = nb::steal(PyNumber_Index(value.ptr()));
  PyErr_Clear();
  if (!index.is_valid() || nb::isinstance<nb::bool_>(value)) refuse(name, value, "a whole number");
  return index;
}

nb::list Arguments::items_of(nb::handle value) {
  const bool is_text = nb::isinstance<nb::str>(value) || nb::isinstance<nb::bytes>(value);
  if (!is_text && PySequence_Size(value.ptr()) >= 0) return nb::list(value);
  PyErr_Clear();
  return nb::list(nb::make_tuple(value));
}

}  // namespace heatbath::python
