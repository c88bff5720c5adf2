#pragma once

// libpng and libjpeg report a failure by a jump, since an exception may not pass through them.

#include <csetjmp>

namespace heatbath::io {

// NOLINTBEGIN(modernize-avoid-setjmp-longjmp)

/// Whether `steps` ran to its end. A jump skips destructors, so while it is within the library
/// `steps` may own nothing that has one.
bool completes(std::jmp_buf& on_failure, const auto& steps) {
  if (setjmp(on_failure) != 0) return false;
  steps();
  return true;
}

[[noreturn]] inline void jump_to(void* on_failure) {
  std::longjmp(*static_cast<std::jmp_buf*>(on_failure), 1);
}

// NOLINTEND(modernize-avoid-setjmp-longjmp)

}  // namespace heatbath::io
