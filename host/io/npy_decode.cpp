#include "heatbath/image.hpp"
#include "heatbath/npy.hpp"
#include "npy_types.hpp"

namespace heatbath {
namespace {

template <class Number>
NpyArray array_of(const NpyContents& array) {
  std::vector<Number> values(array.data.size() / array.type.size);
  const char* next = array.data.data();
  for (Number& value : values) {
    value = static_cast<Number>(array.type.load(next, array.big_endian));
    next += array.type.size;
  }
  return {std::move(values), array.header.shape, array.header.column_major};
}

}  // namespace

ArrayView NpyArray::view() const {
  std::vector<std::int64_t> strides(column_major ? shape.size() : 0, 1);
  for (std::size_t axis = 1; axis < strides.size(); ++axis) {
    strides[axis] = strides[axis - 1] * shape[axis - 1];
  }
  const auto view_of = [&](const auto& numbers) {
    return ArrayView{std::span(numbers), shape, strides};
  };
  return std::visit(view_of, values);
}

NpyArray decode_npy(std::string_view bytes) {
  const NpyContents array = npy_contents(bytes);
  return array.type.fits_a_float ? array_of<float>(array) : array_of<double>(array);
}

NpyArray read_npy(const std::filesystem::path& path) { return decode_file(path, decode_npy); }

}  // namespace heatbath
