# The workloads and their yardsticks, which gpu-check also times. They need only the library.
add_library(heatbath_trials STATIC
  baselines.cpp cpu_probe.cpp plain_ising.cpp trials.cpp workload_timing.cpp workloads.cpp)
target_link_libraries(heatbath_trials PUBLIC heatbath::heatbath heatbath_internal)

foreach(set IN LISTS HEATBATH_INSTRUCTION_SETS)
  add_library(heatbath_probe_${set} OBJECT probe_loops.cpp)
  target_link_libraries(heatbath_probe_${set} PRIVATE heatbath_lanes_${set})
  target_sources(heatbath_trials PRIVATE $<TARGET_OBJECTS:heatbath_probe_${set}>)
endforeach()

if(HEATBATH_HAS_CUDA)
  add_library(heatbath_probe_cuda OBJECT gpu.cu)
  target_link_libraries(heatbath_probe_cuda PRIVATE heatbath_lanes_gpu)
  target_sources(heatbath_trials PRIVATE $<TARGET_OBJECTS:heatbath_probe_cuda>)
  target_compile_definitions(heatbath_trials PRIVATE HEATBATH_HAS_CUDA)
endif()

find_package(benchmark REQUIRED)
add_executable(bench-lattice main.cpp)
target_link_libraries(bench-lattice PRIVATE heatbath_trials benchmark::benchmark)
