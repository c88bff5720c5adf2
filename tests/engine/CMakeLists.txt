find_package(Boost REQUIRED)

add_executable(engine-tests
  denoise_binary_test.cpp
  denoise_correlated_test.cpp
  denoise_gaps_test.cpp
  denoise_highlights_test.cpp
  denoise_impulses_test.cpp
  denoise_labels_test.cpp
  denoise_noise_test.cpp
  denoise_photo_test.cpp
  denoise_photons_test.cpp
  diagnostics_test.cpp
  elimination_test.cpp
  expression_test.cpp
  fit_test.cpp
  graph_test.cpp
  graph_sweep_test.cpp
  independence_test.cpp
  infer_test.cpp
  ising_test.cpp
  label_test.cpp
  lanes_test.cpp
  lattice_test.cpp
  mh_test.cpp
  parameter_test.cpp
  pixel_test.cpp
  plain_lattice.cpp
  potts_test.cpp
  prior_test.cpp
  run_test.cpp
  sampler_test.cpp
  samples_test.cpp
  spin_test.cpp
  statistics.cpp)
target_link_libraries(engine-tests PRIVATE
  heatbath::heatbath heatbath_lanes_scalar Boost::headers GTest::gmock GTest::gtest_main)
set_source_files_properties(prior_test.cpp PROPERTIES
  COMPILE_DEFINITIONS HEATBATH_PRIORS="${CMAKE_CURRENT_SOURCE_DIR}/priors")
heatbath_add_density(engine-tests OwnRayleigh own_rayleigh.hpp)

if(HEATBATH_HAS_CUDA)
  target_sources(engine-tests PRIVATE curand_test.cpp)
  target_include_directories(engine-tests SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
endif()

gtest_discover_tests(engine-tests NO_PRETTY_VALUES)
