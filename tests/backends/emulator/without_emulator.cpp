// For ThreadSanitizer, which cannot be mixed with the AddressSanitizer that the emulator calls.

#include "heatbath/error.hpp"
#include "tests/backends/emulator/emulated_backend.hpp"

namespace heatbath::emulator {

std::unique_ptr<Backend> make_backend(Order /*order*/) {
  throw Error("this build has no emulator");
}

}  // namespace heatbath::emulator
