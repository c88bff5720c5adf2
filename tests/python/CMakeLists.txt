find_package(Python REQUIRED COMPONENTS Interpreter)

add_executable(library-bytes library_bytes.cpp)
target_link_libraries(library-bytes PRIVATE heatbath::heatbath)
target_compile_options(library-bytes PRIVATE -O0)

set(environment PYTHONPATH=${PROJECT_BINARY_DIR}/python PYTHONDONTWRITEBYTECODE=1
  HEATBATH_BUILD=${PROJECT_BINARY_DIR})
set(subjects arrays checkpoints densities dimod docs graphs lattices limits pictures refusals reports
  running same_bytes)
if(MPI_CXX_FOUND)
  list(APPEND subjects ranks)
endif()
foreach(subject IN LISTS subjects)
  add_test(NAME Python.${subject} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMAND ${Python_EXECUTABLE} -m pytest -q -p no:cacheprovider tests/python/test_${subject}.py)
  set_tests_properties(Python.${subject} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 300)
endforeach()
