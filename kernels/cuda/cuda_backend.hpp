#pragma once

#include <memory>
#include <optional>
#include <string>

#include "kernels/backend.hpp"

namespace heatbath {

/// Makes GPU `turn`, modulo those that there are, the current one. With none it does nothing.
void cuda_take_turn(int turn);

/// Why no GPU can be used, or nothing if one can.
std::optional<std::string> cuda_obstacle();

/// A back end on the current GPU. There must be no obstacle. A null stream is the calling thread's
/// own.
std::unique_ptr<Backend> make_cuda_backend(void* stream = nullptr);

/// Copies to or from a GPU after the work on a stream, and waits. Throws Error if there is no GPU.
void cuda_copy(void* to, const void* from, std::size_t bytes, void* stream);

}  // namespace heatbath
