# A user's project that fetches heatbath. The test only configures it.

cmake_minimum_required(VERSION 3.22)
project(user LANGUAGES CXX)

include(FetchContent)
FetchContent_Declare(heatbath SOURCE_DIR ${CMAKE_CURRENT_SOURCE_DIR}/../../..)
FetchContent_MakeAvailable(heatbath)
add_subdirectory(${heatbath_SOURCE_DIR}/examples examples)

get_directory_property(folders DIRECTORY ${heatbath_SOURCE_DIR} SUBDIRECTORIES)
if(NOT folders MATCHES "^[^;]*/kernels;[^;]*/host$")
  message(FATAL_ERROR "heatbath brought more than its library: ${folders}")
endif()
if(CMAKE_BUILD_TYPE OR EXISTS ${PROJECT_BINARY_DIR}/CPackConfig.cmake)
  message(FATAL_ERROR "heatbath changed this project's settings")
endif()
