# heatbath_fmt gives a target {fmt}, with no shared library to need at run time.

find_package(fmt REQUIRED)
add_library(heatbath_fmt INTERFACE)

# As a header alone it costs each file nearly 2 s to compile. host/fmt_instances.cpp puts one copy
# in the library instead, and has to name the templates of one major version.
if(fmt_VERSION_MAJOR EQUAL 9)
  set(HEATBATH_FMT_SOURCES fmt_instances.cpp)
  get_target_property(fmt_headers fmt::fmt-header-only INTERFACE_INCLUDE_DIRECTORIES)
  target_include_directories(heatbath_fmt SYSTEM INTERFACE ${fmt_headers})
  # A namespace of its own keeps that copy from clashing with a user's.
  target_compile_definitions(heatbath_fmt INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX>:FMT_BEGIN_NAMESPACE=namespace fmt { inline namespace heatbath_v9 {>"
    "$<$<COMPILE_LANGUAGE:CXX>:FMT_END_NAMESPACE=}}>")
else()
  target_link_libraries(heatbath_fmt INTERFACE fmt::fmt-header-only)
endif()
