// What can be learned about a picture without decoding it. stb_image does not say why it refuses a
// file, does not read EXIF, and fills the missing part of a cut-off JPEG with gray.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string_view>

namespace lab {

struct ImageHeader {
  const char* format = "";
  int64_t width = 0, height = 0;
  int orientation = 1;  // EXIF's 1 to 8
};

// Its text completes the sentence "FILE ...".
struct BadImage : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Throws BadImage unless `bytes` is a whole JPEG, PNG or BMP of at most kMaxPixels.
ImageHeader inspect_image(std::string_view bytes);

}  // namespace lab
