# The back ends, as objects that host/ puts into the library.

# What the code of this project, tests included, needs in order to include kernels/.
add_library(heatbath_internal INTERFACE)
target_include_directories(heatbath_internal INTERFACE
  ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/host/include)
target_link_libraries(heatbath_internal INTERFACE fmt::fmt-header-only)

set(instruction_sets scalar)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND instruction_sets avx2 avx512)
  set(avx2_options -mavx2 -mfma)
  set(avx512_options -mavx512vl -mavx512dq -mavx512bw -mfma)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  list(APPEND instruction_sets neon)
endif()
set(HEATBATH_INSTRUCTION_SETS ${instruction_sets} PARENT_SCOPE)

# The rules interleave independent chains of operations, which GCC would lay end to end.
set(keep_order $<$<CXX_COMPILER_ID:GNU>:-fno-tree-ter>)

foreach(set IN LISTS instruction_sets)
  # Linking heatbath_lanes_<set> compiles a target's code for those lanes. It is optimised in every
  # build type, so that no function of the standard library is emitted with these instructions.
  string(TOUPPER ${set} SET)
  add_library(heatbath_lanes_${set} INTERFACE)
  target_compile_definitions(heatbath_lanes_${set} INTERFACE HB_LANES=${set} HB_LANES_${SET})
  target_compile_options(heatbath_lanes_${set} INTERFACE -O2 ${${set}_options} ${keep_order})
  target_link_libraries(heatbath_lanes_${set} INTERFACE heatbath_internal)

  add_library(heatbath_${set} OBJECT cpu/tile_workers.cpp)
  target_link_libraries(heatbath_${set} PRIVATE heatbath_lanes_${set})
  list(APPEND objects $<TARGET_OBJECTS:heatbath_${set}>)
endforeach()

add_library(heatbath_cpu OBJECT cpu/cpu_backend.cpp cpu/thread_pool.cpp)
target_link_libraries(heatbath_cpu PRIVATE heatbath_internal)
set(libraries Threads::Threads)

if(HEATBATH_HAS_CUDA)
  add_library(heatbath_cuda OBJECT cuda/cuda_backend.cu)
  target_compile_definitions(heatbath_cuda PRIVATE HB_LANES=gpu)
  target_compile_options(heatbath_cuda PRIVATE --default-stream=per-thread --threads=0)
  list(APPEND libraries CUDA::cudart_static)
else()
  add_library(heatbath_cuda OBJECT cuda/without_cuda.cpp)
endif()
target_link_libraries(heatbath_cuda PRIVATE heatbath_internal)

set(HEATBATH_BACKEND_OBJECTS
  ${objects} $<TARGET_OBJECTS:heatbath_cpu> $<TARGET_OBJECTS:heatbath_cuda> PARENT_SCOPE)
set(HEATBATH_BACKEND_LIBRARIES ${libraries} PARENT_SCOPE)
