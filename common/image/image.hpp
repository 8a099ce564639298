// Pictures from and to files.
#pragma once

#include <cstdint>
#include <vector>

#include "platform/files.hpp"

namespace lab {

constexpr int64_t kMaxPixels = 150'000'000;

struct Image {
  int width = 0, height = 0;
  int channels = 3;  // 1 for gray, 3 for interleaved RGB
  std::vector<unsigned char> pixels;
  std::vector<unsigned char> alpha;  // empty if the picture is opaque

  // The same values, one channel after another.
  [[nodiscard]] std::vector<unsigned char> planar() const;
};

// A JPEG, PNG or BMP, whatever it is called, as 8-bit RGB and turned the way its EXIF data says.
Image read_image(const fs::path& path);

void write_png(const fs::path& path, const Image& image);

}  // namespace lab
