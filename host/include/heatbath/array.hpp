#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <variant>
#include <vector>

namespace heatbath {

/// Says that an array is in a GPU's memory.
struct OnDevice {
  /// The cudaStream_t that the array is used on. By default it is the calling thread's own stream.
  void* stream = nullptr;
};

/// The caller's numbers in any number of dimensions, which must outlive whatever they are given to.
/// Those on the host are not copied. Those on a device cross to the host, where models are laid
/// out.
template <template <class> class Span>
struct ArrayOf {
  std::variant<Span<float>, Span<double>, Span<std::uint8_t>, Span<std::uint16_t>> values;
  std::vector<std::int64_t> shape;

  /// The step along each axis, in values and not negative. If empty, the values fill the shape in
  /// row-major order.
  std::vector<std::int64_t> strides{};  // NOLINT(*-member-init): lets callers leave it out
  std::optional<OnDevice> device{};     // NOLINT(*-member-init)
};

template <class T>
using ReadOnlySpan = std::span<const T>;
template <class T>
using WritableSpan = std::span<T>;

using ArrayView = ArrayOf<ReadOnlySpan>;
using WritableArray = ArrayOf<WritableSpan>;

/// Takes an array that may be too large to hold: a few MiB at a time, in row-major order.
template <class T>
using ArraySink = std::function<void(std::span<const T>)>;

}  // namespace heatbath
