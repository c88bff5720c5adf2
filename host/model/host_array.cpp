#include "host/model/host_array.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "heatbath/error.hpp"
#include "host/sampler/backend_choice.hpp"
#include "kernels/cuda/cuda_backend.hpp"

namespace heatbath {

std::vector<std::int64_t> checked_strides(std::string_view name, const ArrayView& array) {
  const auto given = std::visit([](auto values) { return values.size(); }, array.values);
  const auto refusal = [&] {
    const std::string steps =
        array.strides.empty() ? "" : fmt::format(" and strides {}", fmt::join(array.strides, ", "));
    return InputError(fmt::format("{} of shape {}{} cannot have {} values", name,
                                  fmt::join(array.shape, "x"), steps, given));
  };
  const bool is_dense = array.strides.empty();
  std::vector<std::int64_t> strides = is_dense ? array.shape : array.strides;
  if (strides.size() != array.shape.size() ||
      std::ranges::any_of(array.strides, [](auto step) { return step < 0; })) {
    throw InputError(
        fmt::format("the strides of {} must be one for each axis, and not negative", name));
  }

  // As doubles, which cannot overflow.
  double size = 1;
  double last = 0;
  for (auto axis = std::ssize(strides) - 1; axis >= 0; --axis) {
    if (is_dense) strides[axis] = static_cast<std::int64_t>(std::min(size, 0x1p62));
    if (array.shape[axis] < 0) throw refusal();
    size *= static_cast<double>(array.shape[axis]);
    last += static_cast<double>(array.shape[axis] - 1) * static_cast<double>(strides[axis]);
  }
  const auto values = static_cast<double>(given);
  if (is_dense ? size != values : size > 0 && last >= values) throw refusal();
  return strides;
}

HostArray::HostArray(std::string_view name, ArrayView array) : view_(std::move(array)) {
  view_.strides = checked_strides(name, view_);
  // Strides can make a few values stand for more than could be looked at in any useful time.
  const double size = std::accumulate(
      view_.shape.begin(), view_.shape.end(), 1.0,
      [](double product, std::int64_t length) { return product * static_cast<double>(length); });
  const auto given = std::visit([](auto values) { return values.size(); }, view_.values);
  if (size > static_cast<double>(given)) require_memory(sizeof(float) * size);
  if (!view_.device) return;
  const auto fetch = [&, stream = view_.device->stream]<class T>(std::span<const T>& values) {
    const auto copy = std::make_shared<std::vector<T>>(values.size());
    cuda_copy(copy->data(), values.data(), values.size_bytes(), stream);
    values = *copy;
    fetched_ = copy;
  };
  std::visit(fetch, view_.values);
  view_.device.reset();
}

}  // namespace heatbath
