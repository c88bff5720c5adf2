# The back ends, as objects that host/ puts into the library.

# What the code of this project, tests included, needs in order to include kernels/.
add_library(heatbath_internal INTERFACE)
set(installed_kernels ${CMAKE_INSTALL_INCLUDEDIR}/heatbath/internal)
target_include_directories(heatbath_internal INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR};${PROJECT_SOURCE_DIR}/host/include>"
  "$<INSTALL_INTERFACE:${installed_kernels};${CMAKE_INSTALL_INCLUDEDIR}>")
target_compile_features(heatbath_internal INTERFACE cxx_std_20)
target_link_libraries(heatbath_internal INTERFACE $<BUILD_INTERFACE:heatbath_fmt>)

# What a target needs in order to include heatbath/density.hpp.
add_library(heatbath_density INTERFACE)
add_library(heatbath::density ALIAS heatbath_density)
target_include_directories(heatbath_density INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> $<INSTALL_INTERFACE:${installed_kernels}>)

set(instruction_sets scalar)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND instruction_sets avx2 avx512)
  set(avx2_options -mavx2 -mfma)
  set(avx512_options -mavx512vl -mavx512dq -mavx512bw -mfma)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  list(APPEND instruction_sets neon)
endif()
set(HEATBATH_INSTRUCTION_SETS ${instruction_sets} PARENT_SCOPE)
set_property(GLOBAL PROPERTY HEATBATH_LANES ${instruction_sets})

# The rules interleave independent chains of operations, which GCC would lay end to end. It would
# also keep a Real in memory, and copy it in pieces too narrow for the next load.
set(is_gcc $<CXX_COMPILER_ID:GNU>)
set(is_gcc_12 $<AND:${is_gcc},$<VERSION_GREATER_EQUAL:$<CXX_COMPILER_VERSION>,12>>)
set(gcc_options "$<${is_gcc}:-fno-tree-ter;--param=sra-max-scalarization-size-Ospeed=2048>")
list(APPEND avx2_options "$<${is_gcc_12}:-mmove-max=256;-mstore-max=256>")
list(APPEND avx512_options "$<${is_gcc_12}:-mmove-max=512;-mstore-max=512>")

foreach(set IN LISTS instruction_sets)
  # Linking heatbath_lanes_<set> compiles a target's code for those lanes. It is optimised in every
  # build type, so that no function of the standard library is emitted with these instructions.
  string(TOUPPER ${set} SET)
  add_library(heatbath_lanes_${set} INTERFACE)
  add_library(heatbath::lanes_${set} ALIAS heatbath_lanes_${set})
  target_compile_definitions(heatbath_lanes_${set} INTERFACE HB_LANES=${set} HB_LANES_${SET})
  target_compile_options(heatbath_lanes_${set} INTERFACE
    -O2 -ffp-contract=off -fno-math-errno ${${set}_options} ${gcc_options})
  target_link_libraries(heatbath_lanes_${set} INTERFACE heatbath_internal)

  add_library(heatbath_${set} OBJECT cpu/tile_workers.cpp)
  target_link_libraries(heatbath_${set} PRIVATE heatbath_lanes_${set})
  list(APPEND objects $<TARGET_OBJECTS:heatbath_${set}>)
endforeach()

add_library(heatbath_cpu OBJECT cpu/cpu_backend.cpp cpu/thread_pool.cpp)
target_link_libraries(heatbath_cpu PRIVATE heatbath_internal)
set(libraries Threads::Threads)

if(HEATBATH_HAS_CUDA)
  add_library(heatbath_lanes_gpu INTERFACE)
  add_library(heatbath::lanes_gpu ALIAS heatbath_lanes_gpu)
  target_compile_definitions(heatbath_lanes_gpu INTERFACE HB_LANES=gpu)
  target_compile_options(heatbath_lanes_gpu INTERFACE
    -fmad=false --expt-relaxed-constexpr --default-stream=per-thread --threads=0)
  target_link_libraries(heatbath_lanes_gpu INTERFACE heatbath_internal)
  set_property(GLOBAL APPEND PROPERTY HEATBATH_LANES gpu)
  target_compile_definitions(heatbath_density INTERFACE HEATBATH_HAS_CUDA)

  add_library(heatbath_cuda OBJECT cuda/cuda_backend.cu)
  target_link_libraries(heatbath_cuda PRIVATE heatbath_lanes_gpu)
  list(APPEND libraries CUDA::cudart_static)
else()
  add_library(heatbath_cuda OBJECT cuda/without_cuda.cpp)
endif()
target_link_libraries(heatbath_cuda PRIVATE heatbath_internal)

set(HEATBATH_BACKEND_OBJECTS
  ${objects} $<TARGET_OBJECTS:heatbath_cpu> $<TARGET_OBJECTS:heatbath_cuda> PARENT_SCOPE)
set(HEATBATH_BACKEND_LIBRARIES ${libraries} PARENT_SCOPE)
