// Pictures in the caller's own buffers.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <type_traits>

#include "heatbath/denoise.hpp"
#include "heatbath/error.hpp"
#include "host/model/dither.hpp"
#include "host/model/host_array.hpp"
#include "host/model/narrowing.hpp"
#include "host/model/picture.hpp"
#include "kernels/cuda/cuda_backend.hpp"

namespace heatbath {
namespace {

/// A picture of the array's size, with no values yet.
Picture outline_of(std::string_view name, const std::vector<std::int64_t>& shape) {
  if (shape.size() != 2 && (shape.size() != 3 || (shape[2] != 1 && shape[2] != 3))) {
    throw InputError(
        fmt::format("{}'s shape must be (height, width), or with 1 or 3 channels; not ({})", name,
                    fmt::join(shape, ", ")));
  }
  check_size(shape[1], shape[0]);
  return {.width = static_cast<int>(shape[1]),
          .height = static_cast<int>(shape[0]),
          .channels = shape.size() == 3 ? static_cast<int>(shape[2]) : 1};
}

/// Calls `visit(index in the picture, place in the array)`.
template <class Visit>
void for_each_value(const Picture& picture, std::vector<std::int64_t> strides, const Visit& visit) {
  strides.resize(3);
  for (int y = 0; y < picture.height; ++y) {
    for (int x = 0; x < picture.width; ++x) {
      for (int c = 0; c < picture.channels; ++c) {
        visit(picture.index(x, y, c), y * strides[0] + x * strides[1] + c * strides[2]);
      }
    }
  }
}

template <class T>
T stored_as(float value) {
  if constexpr (std::is_integral_v<T>) {
    value = std::fmin(std::fmax(std::nearbyint(value), 0.0F), std::numeric_limits<T>::max());
  }
  return static_cast<T>(value);
}

/// Whether some axis steps by less than the span of those with smaller strides.
bool overlaps_itself(const std::vector<std::int64_t>& shape,
                     const std::vector<std::int64_t>& strides) {
  std::multimap<std::int64_t, std::int64_t> lengths;
  for (std::size_t axis = 0; axis < shape.size(); ++axis)
    lengths.emplace(strides[axis], shape[axis]);
  std::int64_t last = 0;
  for (const auto& [stride, length] : lengths) {
    if (length > 1 && stride <= last) return true;
    last += (length - 1) * stride;
  }
  return false;
}

std::vector<std::int64_t> strides_for(const Picture& picture, const WritableArray& to) {
  const Picture room = outline_of("the output", to.shape);
  if (room.width != picture.width || room.height != picture.height ||
      room.channels != picture.channels) {
    throw InputError(fmt::format("the output's shape is {}, but the picture's is {}x{}x{}",
                                 fmt::join(to.shape, "x"), picture.height, picture.width,
                                 picture.channels));
  }
  const auto view_of = [&](auto values) { return ArrayView{values, to.shape, to.strides}; };
  std::vector<std::int64_t> strides = checked_strides("the output", std::visit(view_of, to.values));
  if (overlaps_itself(to.shape, strides)) {
    throw InputError(fmt::format("the output's strides ({}) put two values in one place",
                                 fmt::join(strides, ", ")));
  }
  if (to.device) cuda_copy(nullptr, nullptr, 0, to.device->stream);  // Throws if there is no GPU.
  return strides;
}

}  // namespace

Picture to_picture(const ArrayView& pixels) {
  Picture picture = outline_of("the picture", pixels.shape);
  const HostArray array("the picture", pixels);
  picture.values.resize(picture.pixels() * picture.channels);
  Narrowing narrow;
  const auto read = [&]<class T>(std::span<const T> values) {
    picture.depth =
        sizeof(T) == 1 ? Depth::uint8 : (sizeof(T) == 2 ? Depth::uint16 : Depth::float32);
    for_each_value(picture, array.view().strides, [&](std::int64_t index, std::int64_t place) {
      const T value = values[place];
      picture.values[index] = std::is_same_v<T, double> ? narrow(value) : static_cast<float>(value);
    });
  };
  std::visit(read, array.view().values);
  narrow.check();
  return picture;
}

void copy(const Picture& picture, const WritableArray& to) {
  const std::vector<std::int64_t> strides = strides_for(picture, to);
  checked_strides("the picture", {std::span(picture.values), to.shape});
  const auto write = [&]<class T>(std::span<T> values) {
    const auto dithered = std::is_integral_v<T> ? dithered_if_dim(picture) : std::nullopt;
    const Picture& source = dithered ? *dithered : picture;
    // A device's array makes the round trip, so that what lies between its pixels is kept.
    std::vector<T> fetched(to.device ? values.size() : 0);
    const std::span<T> on_host = to.device ? fetched : values;
    if (to.device) cuda_copy(on_host.data(), values.data(), values.size_bytes(), to.device->stream);
    for_each_value(picture, strides, [&](std::int64_t index, std::int64_t place) {
      on_host[place] = stored_as<T>(source.values[index]);
    });
    if (to.device) cuda_copy(values.data(), on_host.data(), values.size_bytes(), to.device->stream);
  };
  std::visit(write, to.values);
}

Denoised denoise(const ArrayView& noisy, const WritableArray& clean,
                 const DenoiseOptions& options) {
  const Picture picture = to_picture(noisy);
  strides_for(picture, clean);  // So that no work is lost to a bad output.
  Denoised result = denoise(picture, options);
  copy(result.mean, clean);
  return result;
}

}  // namespace heatbath
