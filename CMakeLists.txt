cmake_minimum_required(VERSION 3.22)
project(heatbath VERSION 0.1.0 LANGUAGES CXX)

option(HEATBATH_CUDA "Build the CUDA back end if the CUDA Toolkit is found" ON)
option(HEATBATH_CLI "Build heatbath::image and the command line, which need OpenCV" ON)
option(HEATBATH_TESTS "Build the tests and benchmarks" OFF)
option(HEATBATH_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# No contraction: a * b + c rounds twice and fma(a, b, c) once on every back end, so all agree.
set(cxx_options -Wall -Wextra -Wno-missing-field-initializers -Wshadow -ffp-contract=off -fno-math-errno
    $<$<BOOL:${HEATBATH_WERROR}>:-Werror>)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${cxx_options}>")

include(cmake/cuda.cmake)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

add_subdirectory(kernels)
add_subdirectory(host)
if(HEATBATH_CLI)
  add_subdirectory(host/io)
  add_subdirectory(host/cli)
endif()
if(HEATBATH_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
