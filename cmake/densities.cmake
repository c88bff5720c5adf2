macro(heatbath_enable_cuda)
  enable_language(CUDA)
  # CMake before 3.25.2 does not know this flag of nvcc's.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA_STANDARD 20)
endmacro()

# heatbath_add_density(<target> <type> <header>)
#
# Compiles the Metropolis-Hastings rule for a model, for every instruction set and for CUDA, and adds
# it to the target. heatbath::compiled() in the target's own code then finds it.
macro(heatbath_add_density target type header)
  # A language is enabled for one folder and those below it, and never from within a function.
  get_property(heatbath_cuda_architectures GLOBAL PROPERTY HEATBATH_CUDA_ARCHITECTURES)
  if(heatbath_cuda_architectures)
    heatbath_enable_cuda()
  endif()
  heatbath_compile_density(${target} ${type} ${header})
endmacro()

function(heatbath_compile_density target type header)
  get_filename_component(header ${header} ABSOLUTE)
  string(MAKE_C_IDENTIFIER ${target}_${type} name)
  get_property(back_ends GLOBAL PROPERTY HEATBATH_LANES)
  foreach(lanes IN LISTS back_ends)
    if(lanes STREQUAL gpu)
      set(source ${CMAKE_CURRENT_BINARY_DIR}/densities/${name}.cu)
      set(rule kernels/cuda/chain_kernel.cuh)
      set(place "void*")
    else()
      set(source ${CMAKE_CURRENT_BINARY_DIR}/densities/${name}.cpp)
      set(rule kernels/cpu/chain_rule.hpp)
      set(place int)
    endif()
    file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include "@rule@"
#include "@header@"
template void heatbath::HB_LANES::step_chains<@type@>(const StepChains&, const void*, @place@);
]])
    add_library(${name}_${lanes} OBJECT ${source})
    target_include_directories(${name}_${lanes} PRIVATE $<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>)
    set_target_properties(${name}_${lanes} PROPERTIES
      CUDA_ARCHITECTURES "${heatbath_cuda_architectures}" POSITION_INDEPENDENT_CODE ON)
    target_link_libraries(${name}_${lanes} PRIVATE heatbath::lanes_${lanes})
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${name}_${lanes}>)
  endforeach()
  target_link_libraries(${target} PRIVATE heatbath::density)
endfunction()
