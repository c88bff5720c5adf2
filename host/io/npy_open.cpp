#include <sys/mman.h>

#include <optional>
#include <utility>

#include "heatbath/error.hpp"
#include "heatbath/npy.hpp"
#include "host/checkpoint/staged_file.hpp"
#include "npy_types.hpp"

namespace heatbath {
namespace {

/// The array as it lies in a file's bytes, if the library can read it so.
std::optional<ArrayView> view_in(std::string_view bytes) try {
  const NpyContents array = npy_contents(bytes);
  if (array.big_endian || (array.data.data() - bytes.data()) % array.type.size != 0) return {};
  ArrayView view = NpyArray{{}, array.header.shape, array.header.column_major}.view();
  const auto take = [&]<class T>(std::string_view name, T /*type*/) {
    if (array.type.name != name) return false;
    view.values =
        std::span(reinterpret_cast<const T*>(array.data.data()), array.data.size() / sizeof(T));
    return true;
  };
  const bool is_taken = take("f4", float{}) || take("f8", double{}) || take("u1", std::uint8_t{}) ||
                        take("u2", std::uint16_t{});
  return is_taken ? std::optional(view) : std::nullopt;
} catch (const InputError&) {
  return {};
}

/// Nothing for a file that has to be read, or that read_npy() will refuse.
std::optional<OpenNpy> mapped(const std::filesystem::path& path) {
  std::error_code error;
  const std::size_t size = std::filesystem::file_size(path, error);
  const File file(error ? nullptr : std::fopen(path.c_str(), "rb"));
  void* first =
      file ? mmap(nullptr, size, PROT_READ, MAP_SHARED, fileno(file.get()), 0) : MAP_FAILED;
  if (first == MAP_FAILED) return {};
  std::shared_ptr<void> holder(first, [size](void* pages) { munmap(pages, size); });
  const auto view = view_in({static_cast<const char*>(first), size});
  return view ? std::optional(OpenNpy{*view, std::move(holder)}) : std::nullopt;
}

}  // namespace

OpenNpy open_npy(const std::filesystem::path& path, NpyAccess access) {
  if (const auto array = access == NpyAccess::map ? mapped(path) : std::nullopt) return *array;
  const auto array = std::make_shared<NpyArray>(read_npy(path));
  return {array->view(), array};
}

}  // namespace heatbath
