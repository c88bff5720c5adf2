# Every build of the tests compiles the harnesses, so that they keep up with the code.
add_library(fuzz_targets OBJECT checkpoints.cpp driver.cpp files.cpp)
target_link_libraries(fuzz_targets PUBLIC heatbath::image heatbath_internal)
target_compile_definitions(fuzz_targets PRIVATE HEATBATH_DATA="${PROJECT_SOURCE_DIR}/data")
target_compile_options(fuzz_targets PRIVATE $<$<CONFIG:Release>:-O0>)

if(HEATBATH_SANITIZE STREQUAL address)
  add_executable(fuzzer)
  target_link_libraries(fuzzer PRIVATE fuzz_targets -fsanitize=fuzzer)

  # The tests share these libraries, so only the parsers pay for the tracing of comparisons.
  foreach(library IN ITEMS heatbath heatbath_image)
    target_compile_options(${library} PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)
  endforeach()
  set(parsers chains/expression checkpoint/pieces fit/sample_table graph/edge_lists graph/scanner graph/uai
    io/exif io/npy_header io/npy_types model/prior_file)
  list(TRANSFORM parsers REPLACE .+ ${PROJECT_SOURCE_DIR}/host/\\0.cpp)
  set_property(SOURCE ${parsers} TARGET_DIRECTORY heatbath heatbath_image
    APPEND PROPERTY COMPILE_OPTIONS -fsanitize-coverage=trace-cmp)
endif()
