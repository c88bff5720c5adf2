# Enables CUDA and sets HEATBATH_HAS_CUDA where a toolkit is found.

set(HEATBATH_HAS_CUDA OFF)
if(NOT HEATBATH_CUDA)
  return()
endif()

# 12.1 is the first to allow kernel arguments above 4 KiB, which a user's density may need.
find_package(CUDAToolkit 12.1 QUIET)
if(NOT CUDAToolkit_FOUND)
  message(STATUS "heatbath: no CUDA Toolkit 12.1 or later; building for the CPU alone")
  return()
endif()

# Machine code for each major architecture that the toolkit knows, and PTX for the newest.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  if(DEFINED ENV{CUDAARCHS})
    set(CMAKE_CUDA_ARCHITECTURES $ENV{CUDAARCHS})
  elseif(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 13.0)
    set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90-real 100-real 110-real 120)
  elseif(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.8)
    set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90-real 100-real 120)
  else()
    set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90)
  endif()
endif()

set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE} CACHE FILEPATH "The CUDA compiler")
set_property(GLOBAL PROPERTY HEATBATH_CUDA_ARCHITECTURES ${CMAKE_CUDA_ARCHITECTURES})

heatbath_enable_cuda()

set(cuda_options --expt-relaxed-constexpr -Xcompiler=-Wall,-Wextra,-Wno-unknown-pragmas
    $<$<BOOL:${HEATBATH_WERROR}>:-Werror=all-warnings>)
add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:${cuda_options}>")
set(HEATBATH_HAS_CUDA ON)
