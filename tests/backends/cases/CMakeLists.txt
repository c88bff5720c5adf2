# The comparison cases. They need only the library and headers, so they also cross-compile.

find_package(Boost REQUIRED CONFIG)

add_library(heatbath_cases STATIC cases.cpp chains.cpp graphs.cpp inputs.cpp lattices.cpp outcome.cpp)
target_link_libraries(heatbath_cases PUBLIC heatbath::heatbath heatbath_internal PRIVATE Boost::headers)

add_executable(print-digests print_digests.cpp)
target_link_libraries(print-digests PRIVATE heatbath_cases)
