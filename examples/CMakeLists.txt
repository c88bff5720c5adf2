# A project of its own: cmake -S examples -B build/examples -DCMAKE_PREFIX_PATH=<where heatbath is>

cmake_minimum_required(VERSION 3.22)
project(heatbath_examples LANGUAGES CXX)
if(PROJECT_IS_TOP_LEVEL)
  find_package(heatbath 0.1 REQUIRED)
endif()

foreach(name IN ITEMS denoise_buffer factor_graph own_density sample_lattice)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE heatbath::heatbath)
endforeach()
heatbath_add_density(own_density ThreeVariables three_variables.hpp)

if(TARGET heatbath::image)
  add_executable(denoise_file denoise_file.cpp)
  target_link_libraries(denoise_file PRIVATE heatbath::image)
endif()
