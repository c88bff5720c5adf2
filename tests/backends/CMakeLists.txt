add_subdirectory(cases)
if(HEATBATH_CLI AND NOT HEATBATH_SANITIZE)
  add_subdirectory(gpu_check)
endif()

find_package(Boost REQUIRED CONFIG COMPONENTS context)

# The emulator relies on these to show faults, but they cannot be mixed with ThreadSanitizer.
if(NOT HEATBATH_SANITIZE)
  set(sanitizers ${address_sanitizer})
endif()
add_library(heatbath_emulator STATIC emulator/emulated_backend.cpp emulator/gpu.cpp)
target_compile_definitions(heatbath_emulator PRIVATE HB_LANES=emulated _GLIBCXX_ASSERTIONS)
target_compile_options(heatbath_emulator PRIVATE ${sanitizers} -O1 -g1 -Wno-unknown-pragmas)
target_link_options(heatbath_emulator PUBLIC ${sanitizers})
target_link_libraries(heatbath_emulator PUBLIC heatbath heatbath_internal Boost::context)

add_executable(backend_tests emulator_test.cpp same_bytes_test.cpp)
target_compile_options(backend_tests PRIVATE ${sanitizers} -O0)
target_link_libraries(backend_tests PRIVATE heatbath_cases heatbath_emulator GTest::gtest_main)
gtest_discover_tests(backend_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
  PROPERTIES TIMEOUT 120)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND NOT HEATBATH_SANITIZE)
  include(other_processors.cmake)
endif()
