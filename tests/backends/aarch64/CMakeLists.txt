# A project of its own, since one build has one compiler: the library with neither CUDA nor OpenCV,
# as a user's project would include it, and the comparison cases over it.

cmake_minimum_required(VERSION 3.22)
project(heatbath_aarch64 LANGUAGES CXX)

set(HEATBATH_CUDA OFF)
set(HEATBATH_CLI OFF)
set(CMAKE_CXX_EXTENSIONS OFF)
add_subdirectory(../../.. heatbath)
add_subdirectory(../cases cases)

# The kernels are objects of their own. Optimising the host's code would only lengthen the build.
get_target_property(sources heatbath SOURCES)
list(FILTER sources INCLUDE REGEX "\\.cpp$")
list(TRANSFORM sources PREPEND ${heatbath_SOURCE_DIR}/host/)
set_property(SOURCE ${sources} TARGET_DIRECTORY heatbath APPEND PROPERTY COMPILE_OPTIONS -O0)
