# The Python package, which pip builds as pyproject.toml says.

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind 3 CONFIG REQUIRED)

nanobind_add_module(heatbath_python NB_SUPPRESS_WARNINGS
  arguments.cpp densities.cpp graph_jobs.cpp graph_model.cpp lattices.cpp module.cpp pictures.cpp)
target_link_libraries(heatbath_python PRIVATE heatbath::heatbath)

# Another module in the process may have its own copy of the library or of CUDA's runtime.
target_link_options(heatbath_python PRIVATE LINKER:--exclude-libs,ALL)

# Most of each file's time would go on nanobind's headers.
set_target_properties(heatbath_python PROPERTIES
  OUTPUT_NAME _core UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
  UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")

# nanobind's own code is not this project's to mend or lint, and takes half the time as one file.
target_compile_options(nanobind-static PRIVATE -w)
set_target_properties(nanobind-static PROPERTIES EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

install(TARGETS heatbath_python LIBRARY DESTINATION heatbath COMPONENT python EXCLUDE_FROM_ALL)

# With these links, PYTHONPATH=build/python finds the whole package.
set(package ${PROJECT_BINARY_DIR}/python/heatbath)
set_target_properties(heatbath_python PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB files RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/heatbath CONFIGURE_DEPENDS heatbath/*.py)
foreach(file IN LISTS files)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/heatbath/${file} ${package}/${file} SYMBOLIC)
endforeach()
