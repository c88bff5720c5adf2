# What `cmake --install` and CPack deliver. No installed file names the prefix, so it can be moved.

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/heatbath)
get_property(back_ends GLOBAL PROPERTY HEATBATH_LANES)
get_property(cuda_architectures GLOBAL PROPERTY HEATBATH_CUDA_ARCHITECTURES)

install(TARGETS heatbath EXPORT heatbath)
install(DIRECTORY host/include/heatbath TYPE INCLUDE)
install(FILES LICENSE README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC PATTERN __pycache__ EXCLUDE)

# heatbath_add_density() compiles a user's model with the kernels' headers, and with their flags.
install(DIRECTORY kernels DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/heatbath/internal
  FILES_MATCHING PATTERN *.hpp PATTERN *.cuh)
list(TRANSFORM back_ends PREPEND lanes_ OUTPUT_VARIABLE parts)
list(APPEND parts internal density)

if(HEATBATH_CLI)
  list(APPEND parts image)
  install(TARGETS heatbath_cli)
endif()
foreach(part IN LISTS parts)
  set_target_properties(heatbath_${part} PROPERTIES EXPORT_NAME ${part})
  install(TARGETS heatbath_${part} EXPORT heatbath)
endforeach()

include(CMakePackageConfigHelpers)
configure_file(cmake/heatbath-config.cmake.in package/heatbath-config.cmake @ONLY)
write_basic_package_version_file(package/heatbath-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT heatbath NAMESPACE heatbath:: FILE heatbath-targets.cmake DESTINATION ${package_dir})
install(FILES cmake/densities.cmake ${PROJECT_BINARY_DIR}/package/heatbath-config.cmake
  ${PROJECT_BINARY_DIR}/package/heatbath-config-version.cmake DESTINATION ${package_dir})

file(RELATIVE_PATH up_to_prefix /${CMAKE_INSTALL_LIBDIR}/pkgconfig /)
if(HEATBATH_HAS_CUDA)
  set(cuda_libraries "-L${CUDAToolkit_LIBRARY_DIR} -lcudart_static -ldl -lrt")
endif()
configure_file(cmake/heatbath.pc.in package/heatbath.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/package/heatbath.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "the heatbath authors")
set(CPACK_PACKAGE_DESCRIPTION "Denoises pictures, and samples lattices, factor graphs and densities.")
set(CPACK_PACKAGE_FILE_NAME heatbath-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
if(HEATBATH_CLI)
  # The program loads this library only when it needs it, so dpkg-shlibdeps cannot see it.
  file(REAL_PATH ${OpenCV_imgcodecs_LIBRARY} codecs)
  execute_process(COMMAND dpkg-query --search ${codecs} OUTPUT_VARIABLE owner ERROR_QUIET)
  string(REGEX REPLACE ":.*" "" CPACK_DEBIAN_PACKAGE_DEPENDS "${owner}")
endif()
include(CPack)
