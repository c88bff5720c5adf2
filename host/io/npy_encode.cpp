#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <bit>
#include <utility>

#include "heatbath/error.hpp"
#include "heatbath/npy.hpp"
#include "host/checkpoint/staged_file.hpp"
#include "npy_header.hpp"

namespace heatbath {
namespace {

template <class T>
std::string header_for(std::span<const std::int64_t> shape) {
  static_assert(std::endian::native == std::endian::little);
  const char integer_kind = std::is_signed_v<T> ? 'i' : 'u';
  return encode_npy_header(
      {.type = fmt::format("{}{}{}", sizeof(T) == 1 ? '|' : '<',
                           std::is_floating_point_v<T> ? 'f' : integer_kind, sizeof(T)),
       .shape = {shape.begin(), shape.end()}});
}

std::string_view bytes_of(auto values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

void check_count(std::size_t values, std::span<const std::int64_t> shape) {
  if (values == count_values(shape)) return;
  throw InputError(
      fmt::format("{} values do not match the shape ({})", values, fmt::join(shape, ", ")));
}

}  // namespace

template <NpyElement T>
std::string encode_npy(std::span<const T> values, std::span<const std::int64_t> shape) {
  check_count(values.size(), shape);
  std::string bytes = header_for<T>(shape);
  bytes += bytes_of(values);
  return bytes;
}

NpyWriter::NpyWriter(std::filesystem::path path, std::vector<std::int64_t> shape)
    : path_(std::move(path)), shape_(std::move(shape)) {}

template <NpyElement T>
void NpyWriter::write(std::span<const T> values) {
  const std::string header = header_for<T>(shape_);
  if (file_ && header != header_) throw InputError("the values of one array must be of one type");
  if (!file_) {
    file_ = std::make_shared<StagedFile>(path_);
    file_->remove_leftovers();  // A killed writer's may be huge.
    file_->write(header_ = header);
  }
  file_->write(bytes_of(values));
  written_ += values.size();
}

FileContents NpyWriter::finish() {
  check_count(written_, shape_);
  if (!file_) write(std::span<const float>());  // An empty array has a header too.
  return {.path = path_, .staged = file_};
}

void NpyWriter::commit() { write_files(std::array{finish()}); }

template std::string encode_npy(std::span<const std::int8_t>, std::span<const std::int64_t>);
template std::string encode_npy(std::span<const std::uint8_t>, std::span<const std::int64_t>);
template std::string encode_npy(std::span<const std::int32_t>, std::span<const std::int64_t>);
template std::string encode_npy(std::span<const float>, std::span<const std::int64_t>);
template std::string encode_npy(std::span<const double>, std::span<const std::int64_t>);

template void NpyWriter::write(std::span<const std::int8_t>);
template void NpyWriter::write(std::span<const std::uint8_t>);
template void NpyWriter::write(std::span<const std::int32_t>);
template void NpyWriter::write(std::span<const float>);
template void NpyWriter::write(std::span<const double>);

}  // namespace heatbath
