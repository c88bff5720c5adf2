add_subdirectory(cases)
if(HEATBATH_CLI AND NOT HEATBATH_SANITIZE)
  add_subdirectory(gpu_check)
endif()

find_package(Boost REQUIRED CONFIG COMPONENTS context)

add_executable(backend_tests same_bytes_test.cpp)
target_compile_options(backend_tests PRIVATE -O0)
target_link_libraries(backend_tests PRIVATE heatbath_cases GTest::gtest_main)

if(HEATBATH_SANITIZE STREQUAL thread)
  target_sources(backend_tests PRIVATE emulator/without_emulator.cpp)
  set(filter TEST_FILTER -*Emulat*)
else()
  add_library(heatbath_emulator STATIC emulator/emulated_backend.cpp emulator/gpu.cpp)
  target_compile_definitions(heatbath_emulator PRIVATE HB_LANES=emulated _GLIBCXX_ASSERTIONS)
  target_compile_options(heatbath_emulator PUBLIC ${address_sanitizer} PRIVATE -O1 -g1 -Wno-unknown-pragmas)
  target_link_options(heatbath_emulator PUBLIC ${address_sanitizer})
  target_link_libraries(heatbath_emulator PUBLIC heatbath heatbath_internal Boost::context)
  target_sources(backend_tests PRIVATE emulator_test.cpp)
  target_link_libraries(backend_tests PRIVATE heatbath_emulator)
endif()
gtest_discover_tests(backend_tests ${filter} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
  PROPERTIES TIMEOUT 120)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND NOT HEATBATH_SANITIZE)
  include(other_processors.cmake)
endif()
