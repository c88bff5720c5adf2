find_package(GTest REQUIRED)
include(GoogleTest)

add_subdirectory(backends)
add_subdirectory(engine)
if(HEATBATH_CLI)
  add_subdirectory(cli)
endif()
