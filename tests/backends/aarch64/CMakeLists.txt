# A project of its own, since one build has one compiler: the library with neither CUDA nor OpenCV,
# as a user's project would include it, and the comparison cases over it.

cmake_minimum_required(VERSION 3.22)
project(heatbath_aarch64 LANGUAGES CXX)

set(HEATBATH_CUDA OFF)
set(HEATBATH_CLI OFF)
set(CMAKE_CXX_EXTENSIONS OFF)
add_subdirectory(../../.. heatbath)
add_subdirectory(../cases cases)
