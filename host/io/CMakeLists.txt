# find_package(OpenCV) needs every one of OpenCV's modules installed; this needs only those named.
function(heatbath_find_opencv)
  find_path(OpenCV_INCLUDE_DIR opencv2/core.hpp PATH_SUFFIXES opencv4 REQUIRED)
  foreach(module IN LISTS ARGN)
    find_library(OpenCV_${module}_LIBRARY opencv_${module} REQUIRED)
    add_library(OpenCV::${module} UNKNOWN IMPORTED)
    set_target_properties(OpenCV::${module} PROPERTIES
      IMPORTED_LOCATION ${OpenCV_${module}_LIBRARY}
      INTERFACE_INCLUDE_DIRECTORIES ${OpenCV_INCLUDE_DIR})
  endforeach()
endfunction()

heatbath_find_opencv(core imgcodecs imgproc)
find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
find_package(TIFF REQUIRED)
find_library(WebP_LIBRARY webp REQUIRED)
find_library(WebPMux_LIBRARY webpmux REQUIRED)

add_library(heatbath_image STATIC
  decode.cpp encode.cpp exif.cpp files.cpp fit.cpp fit_metadata.cpp jpeg.cpp late_codecs.cpp
  matrix.cpp npy_decode.cpp npy_encode.cpp npy_header.cpp npy_open.cpp npy_pages.cpp npy_types.cpp
  opencv_codecs.cpp png_decode.cpp png_encode.cpp raster.cpp repack.cpp tiff_decode.cpp
  tiff_encode.cpp tiff_file.cpp tiff_tags.cpp webp.cpp)
target_include_directories(heatbath_image PRIVATE ${PROJECT_SOURCE_DIR})
add_library(heatbath::image ALIAS heatbath_image)

# An installed copy links them by name, so that only those who use this target need to have them.
set(found OpenCV::imgproc OpenCV::core JPEG::JPEG PNG::PNG TIFF::TIFF
  ${WebPMux_LIBRARY} ${WebP_LIBRARY} heatbath_fmt)
set(by_name opencv_imgproc opencv_core jpeg png tiff webpmux webp)
list(TRANSFORM found REPLACE .+ $<BUILD_INTERFACE:\\0>)
list(TRANSFORM by_name REPLACE .+ $<INSTALL_INTERFACE:-l\\0>)
target_link_libraries(heatbath_image PUBLIC heatbath::heatbath PRIVATE ${found} ${by_name}
  ${CMAKE_DL_LIBS})
