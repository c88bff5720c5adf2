#pragma once

#include <png.h>

#include <new>
#include <string_view>

#include "long_jump.hpp"

namespace heatbath::io {

/// How an iTXt chunk starts if it holds XMP: the keyword, no compression and no language.
inline constexpr std::string_view kPngXmpPrefix{"XML:com.adobe.xmp\0\0\0\0\0", 22};

/// libpng's state for one file. It prints nothing.
struct PngSession {
  enum class Task { read, write };

  explicit PngSession(Task chosen)
      : task(chosen),
        png((task == Task::read ? png_create_read_struct : png_create_write_struct)(
            PNG_LIBPNG_VER_STRING, &on_failure,
            [](png_structp failed, png_const_charp) { jump_to(png_get_error_ptr(failed)); },
            [](png_structp, png_const_charp) {})),
        info(png_create_info_struct(png)) {
    if (info == nullptr) throw std::bad_alloc();
    // Otherwise libpng refuses to write some widespread sRGB profiles, and adds chunks to others.
    png_set_option(png, PNG_SKIP_sRGB_CHECK_PROFILE, PNG_OPTION_ON);
    png_set_benign_errors(png, 1);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // check_size() names the cause.
  }

  ~PngSession() {
    if (task == Task::read) {
      png_destroy_read_struct(&png, &info, nullptr);
    } else {
      png_destroy_write_struct(&png, &info);
    }
  }

  PngSession(const PngSession&) = delete;
  PngSession& operator=(const PngSession&) = delete;

  Task task;
  std::jmp_buf on_failure{};
  png_structp png;
  png_infop info;
};

}  // namespace heatbath::io
