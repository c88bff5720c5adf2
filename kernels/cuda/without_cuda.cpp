// Takes the place of cuda_backend.cu in a build with no CUDA Toolkit.

#include "heatbath/error.hpp"
#include "kernels/cuda/cuda_backend.hpp"

namespace heatbath {

void cuda_take_turn(int /*turn*/) {}

std::optional<std::string> cuda_obstacle() { return "this build has no CUDA support"; }

std::unique_ptr<Backend> make_cuda_backend(void* /*stream*/) { throw Error(*cuda_obstacle()); }

void cuda_copy(void* /*to*/, const void* /*from*/, std::size_t /*bytes*/, void* /*stream*/) {
  throw Error("cannot use an array on a GPU: " + *cuda_obstacle());
}

}  // namespace heatbath
