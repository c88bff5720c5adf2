#pragma once

#include <tiffio.h>

#include <cstdint>

#include "heatbath/error.hpp"
#include "raster.hpp"

namespace heatbath::io {

template <typename Value = std::uint16_t>
Value tag(TIFF* tiff, std::uint32_t name) {
  Value value = 0;
  TIFFGetFieldDefaulted(tiff, name, &value);
  return value;
}

inline void require_written(bool succeeded) {
  if (!succeeded) throw Error("libtiff could not encode the picture");
}

void set_tag(TIFF* tiff, std::uint32_t name, auto... values) {
  require_written(TIFFSetField(tiff, name, values...) == 1);
}

// Both are of the current page.
void read_tiff_metadata(TIFF* tiff, Raster& raster);
void write_tiff_metadata(TIFF* tiff, const Metadata& metadata);

}  // namespace heatbath::io
