add_executable(gpu-check main.cpp device_arrays.cpp timings.cpp
  ${PROJECT_SOURCE_DIR}/bench/chain_timings.cpp ${PROJECT_SOURCE_DIR}/bench/graph_timings.cpp)

# All but the C library is linked statically. CUDA loads the driver with dlopen, which a static
# C library can do only on the system that it came from.
target_link_options(gpu-check PRIVATE -static-libstdc++ -static-libgcc LINKER:--as-needed)
target_link_libraries(gpu-check PRIVATE heatbath_cases heatbath_console heatbath_trials heatbath)
if(HEATBATH_HAS_CUDA)
  target_compile_definitions(gpu-check PRIVATE HEATBATH_HAS_CUDA)
  target_link_libraries(gpu-check PRIVATE CUDA::cudart_static)
endif()

add_test(NAME GpuCheck.NeedsOnlyTheCLibrary COMMAND ${CMAKE_READELF} --dynamic $<TARGET_FILE:gpu-check>)
set_tests_properties(GpuCheck.NeedsOnlyTheCLibrary PROPERTIES
  FAIL_REGULAR_EXPRESSION "libstdc|libgcc|libfmt|libcuda|libopencv")

add_test(NAME GpuCheck.ComparesOnTheCpu COMMAND gpu-check compare --device cpu --threads 1)

add_test(NAME GpuCheck.BaselinesGiveExactValues COMMAND gpu-check baselines --device cpu)

add_test(NAME GpuCheck.SaysThatTheGpuIsMissing COMMAND gpu-check compare)
set_tests_properties(GpuCheck.SaysThatTheGpuIsMissing PROPERTIES
  ENVIRONMENT CUDA_VISIBLE_DEVICES=-1
  PASS_REGULAR_EXPRESSION "^gpu-check: cannot use CUDA: [^\n]+\n$")
