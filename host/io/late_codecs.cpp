#include "late_codecs.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <opencv2/imgcodecs.hpp>

#include "heatbath/error.hpp"

namespace heatbath::io {
namespace {

// The linker's names for cv::imdecode and cv::imencode, which spell out their parameters.
constexpr const char* kDecode = "_ZN2cv8imdecodeERKNS_11_InputArrayEi";
constexpr const char* kEncode =
    "_ZN2cv8imencodeERKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEERKNS_11_InputArrayE"
    "RSt6vectorIhSaIhEERKSB_IiSaIiEE";

// An OpenCV whose functions have other types fails the build, and not a user's run.
static_assert(requires { LateCodecs{cv::imdecode, cv::imencode}; });

/// Beside the core that is in use, and of its version.
std::string library_path() {
  constexpr std::string_view kCore = "opencv_core";
  Dl_info core{};
  // Data tells where a library lies. The address of a function may be that of a stub.
  dladdr(&cv::getBuildInformation(), &core);
  std::string path = core.dli_fname == nullptr ? "" : core.dli_fname;
  const std::size_t name = path.rfind(kCore);
  return name == std::string::npos ? "libopencv_imgcodecs.so"
                                   : path.replace(name, kCore.size(), "opencv_imgcodecs");
}

template <class Function>
void find(void* library, const char* name, Function& function) {
  function = library == nullptr ? nullptr : reinterpret_cast<Function>(dlsym(library, name));
  if (function != nullptr) return;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps the message for each thread
  throw Error(fmt::format("BMP, PNM and WebP files need OpenCV's codecs: {}", dlerror()));
}

}  // namespace

const LateCodecs& late_codecs() {
  static const LateCodecs codecs = [] {
    void* library = dlopen(library_path().c_str(), RTLD_LAZY);
    LateCodecs found{};
    find(library, kDecode, found.imdecode);
    find(library, kEncode, found.imencode);
    return found;
  }();
  return codecs;
}

}  // namespace heatbath::io
