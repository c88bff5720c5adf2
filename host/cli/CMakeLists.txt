find_package(CLI11 REQUIRED)

# What every command shares, and the benchmarks with them.
add_library(heatbath_console STATIC
  command.cpp progress.cpp report.cpp run_options.cpp
  page/axis.cpp page/curve.cpp page/drawing.cpp page/layout.cpp page/markup.cpp page/page.cpp
  page/picture.cpp page/plot.cpp)
target_include_directories(heatbath_console PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_link_libraries(heatbath_console
  PUBLIC heatbath::heatbath heatbath_fmt nlohmann_json::nlohmann_json
  PRIVATE CLI11::CLI11)

add_executable(heatbath_cli
  main.cpp denoise.cpp denoise_file.cpp denoise_findings.cpp denoise_folder.cpp denoise_hidden.cpp
  denoise_page.cpp
  mask.cpp noise_plots.cpp
  fit.cpp fit_page.cpp
  infer.cpp infer_report.cpp
  inspect.cpp ising.cpp lattice_file.cpp lattice_options.cpp lattice_report.cpp mh.cpp
  mh_files.cpp mh_plots.cpp paths.cpp potts.cpp ranks.cpp reference.cpp results.cpp train.cpp)
set_target_properties(heatbath_cli PROPERTIES OUTPUT_NAME heatbath)
target_link_libraries(heatbath_cli PRIVATE heatbath_console heatbath::image)

if(MPI_CXX_FOUND)
  target_sources(heatbath_cli PRIVATE mpi_ranks.cpp)
  target_link_libraries(heatbath_cli PRIVATE MPI::MPI_CXX)
else()
  target_sources(heatbath_cli PRIVATE without_mpi.cpp)
endif()

# The time goes in the library, so optimising these further only lengthens the build.
foreach(target IN ITEMS heatbath_console heatbath_cli)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()
