// An array as pictures: (height, width), with channels after those and pages before them.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "codecs.hpp"
#include "heatbath/error.hpp"
#include "host/model/narrowing.hpp"
#include "host/model/picture.hpp"
#include "npy_types.hpp"

namespace heatbath::io {
namespace {

enum Axis { page_axis, row_axis, column_axis, channel_axis };
using Extents = std::array<std::int64_t, 4>;

Extents extents_of(const std::vector<std::int64_t>& shape) {
  constexpr std::int64_t kMostChannels = 4;
  if (count_values(shape) > 0) {
    if (shape.size() == 2) return {1, shape[0], shape[1], 1};
    if (shape.size() == 3 && shape[2] > kMostChannels) return {shape[0], shape[1], shape[2], 1};
    if (shape.size() == 3) return {1, shape[0], shape[1], shape[2]};
    if (shape.size() == 4 && shape[3] <= kMostChannels) {
      return {shape[0], shape[1], shape[2], shape[3]};
    }
  }
  throw InputError(fmt::format(
      "its shape is ({}); a picture is (height, width), with up to 4 channels after those or pages "
      "before them",
      fmt::join(shape, ", ")));
}

Extents strides_of(const Extents& extents, bool column_major) {
  Extents strides{};
  std::int64_t stride = 1;
  for (int i = 0; i < 4; ++i) {
    const int axis = column_major ? i : 3 - i;
    strides[axis] = stride;
    stride *= extents[axis];
  }
  return strides;
}

/// False and true are black and white.
double scale_of(const NpyType& type) { return type.name == "b1" ? 255 : 1; }

Image blank_page(const NpyContents& array, const Extents& extents) {
  const std::string_view type = array.type.name;
  Image page{.picture = {.width = static_cast<int>(extents[column_axis]),
                         .height = static_cast<int>(extents[row_axis]),
                         .channels = extents[channel_axis] < 3 ? 1 : 3,
                         .depth = type == "u1" || type == "b1" ? Depth::uint8
                                  : type == "u2"               ? Depth::uint16
                                                               : Depth::float32},
             .storage = {.packed_bits = type == "b1" ? 1 : 0,
                         .number_type = std::string(type),
                         .array_shape = array.header.shape}};
  page.picture.values.resize(page.picture.pixels() * page.picture.channels);
  page.storage.alpha_is_data = extents[channel_axis] == 2;
  if (extents[channel_axis] == 4) {
    page.notes.emplace_back(
        "the fourth channel was taken for alpha, and left as it is; separate stains go in pages");
  }
  if (extents[channel_axis] % 2 == 0) page.alpha.resize(page.picture.pixels());
  return page;
}

/// Calls `visit(value, x, y, channel)` in row-major order, with alpha as the last channel.
void visit_values(auto& page, const auto& visit) {
  auto& picture = page.picture;
  for (int y = 0; y < picture.height; ++y) {
    for (int x = 0; x < picture.width; ++x) {
      for (int c = 0; c < picture.channels; ++c) {
        visit(picture.values[picture.index(x, y, c)], x, y, c);
      }
      if (!page.alpha.empty()) visit(page.alpha[y * picture.width + x], x, y, picture.channels);
    }
  }
}

/// The type that the values came in, if that can be written.
const NpyType& type_for(const Image& page) {
  if (!page.storage.number_type.empty()) {
    const NpyType& before = npy_type(page.storage.number_type);
    if (before.store != nullptr) return before;
  }
  const Depth depth = page.picture.depth;
  return npy_type(depth == Depth::uint8 ? "u1" : depth == Depth::uint16 ? "u2" : "f4");
}

std::vector<std::int64_t> shape_for(std::span<const Image> pages) {
  const Image& first = pages[0];
  const int channels = first.picture.channels + (first.alpha.empty() ? 0 : 1);
  const Extents extents{std::ssize(pages), first.picture.height, first.picture.width, channels};
  const auto& before = first.storage.array_shape;
  if (!before.empty() && extents_of(before) == extents) return before;
  return {extents.begin() + (pages.size() > 1 ? 0 : 1), extents.end() - (channels > 1 ? 0 : 1)};
}

}  // namespace

std::vector<Image> decode_npy_pages(std::string_view bytes) {
  const NpyContents array = npy_contents(bytes);
  const Extents extents = extents_of(array.header.shape);
  check_size(extents[column_axis], extents[row_axis]);
  const Extents strides = strides_of(extents, array.header.column_major);
  const double scale = scale_of(array.type);
  Narrowing narrow;
  std::vector<Image> pages;
  for (std::int64_t page = 0; page < extents[page_axis]; ++page) {
    visit_values(
        pages.emplace_back(blank_page(array, extents)), [&](float& value, int x, int y, int c) {
          const std::int64_t at = page * strides[page_axis] + y * strides[row_axis] +
                                  x * strides[column_axis] + c * strides[channel_axis];
          const double exact =
              scale * array.type.load(&array.data[at * array.type.size], array.big_endian);
          const bool is_alpha = c == pages.back().picture.channels;
          value = is_alpha || array.type.fits_a_float ? static_cast<float>(exact) : narrow(exact);
        });
  }
  narrow.check();
  return pages;
}

std::string encode_npy_pages(std::span<const Image> pages,
                             const std::function<std::optional<Image>(const Image&)>& dithered) {
  const NpyType& type = type_for(pages[0]);
  const NpyHeader header{.type = fmt::format("{}{}", type.size == 1 ? '|' : '<', type.name),
                         .shape = shape_for(pages)};
  std::string bytes = encode_npy_header(header);
  std::size_t at = bytes.size();
  bytes.resize(at + count_values(header.shape) * type.size);
  const double scale = scale_of(type);
  for (const Image& page : pages) {
    const std::optional<Image> whole = dithered(page);
    visit_values(whole ? *whole : page, [&](float value, int, int, int) {
      type.store(value / scale, &bytes[at]);
      at += type.size;
    });
  }
  return bytes;
}

}  // namespace heatbath::io
