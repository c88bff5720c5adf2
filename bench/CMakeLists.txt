add_subdirectory(lattice)

if(HEATBATH_CLI)
  heatbath_find_opencv(core imgproc photo)
  add_executable(bench-denoise denoise.cpp denoise_cost.cpp denoise_pictures.cpp denoise_scores.cpp)
  target_link_libraries(bench-denoise
    PRIVATE heatbath_console heatbath::image OpenCV::photo OpenCV::imgproc OpenCV::core)
endif()
