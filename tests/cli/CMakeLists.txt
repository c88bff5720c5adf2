heatbath_find_opencv(core imgcodecs)
find_package(TIFF REQUIRED)
find_package(ZLIB REQUIRED)

add_executable(cli_tests
  decode_test.cpp denoise_files_test.cpp denoise_test.cpp
  metadata_test.cpp storage_test.cpp
  encode_test.cpp files_test.cpp graphs_test.cpp
  fit_test.cpp lattice_test.cpp mh_test.cpp npy_test.cpp
  page_test.cpp program.cpp refusals_test.cpp scratch.cpp tiff_test.cpp train_test.cpp)
target_link_libraries(cli_tests
  PRIVATE heatbath::image heatbath_console OpenCV::imgcodecs OpenCV::core TIFF::TIFF ZLIB::ZLIB
          nlohmann_json::nlohmann_json GTest::gmock GTest::gtest_main)
target_compile_definitions(cli_tests PRIVATE
  HEATBATH_PROGRAM="$<TARGET_FILE:heatbath_cli>" HEATBATH_DATA="${PROJECT_SOURCE_DIR}/data")
# The tests spend their time in the libraries, so optimising them only lengthens the build.
target_compile_options(cli_tests PRIVATE -O0)
add_dependencies(cli_tests heatbath_cli)
gtest_discover_tests(cli_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 120)
