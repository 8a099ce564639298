#include "image/image.hpp"

#include <fmt/format.h>
#include <stb_image.h>
#include <stb_image_write.h>

#include <algorithm>
#include <climits>
#include <memory>

#include "image/container.hpp"
#include "platform/errors.hpp"

namespace lab {
namespace {

// Where the upright picture's pixel (x, y) lies in the stored one. EXIF's orientations 5 to 8 swap
// the axes; 2, 3, 7 and 8 mirror the stored rows; 3, 4, 6 and 7 mirror the stored columns.
size_t stored_index(const ImageHeader& stored, size_t x, size_t y) {
  const int turn = stored.orientation;
  if (turn >= 5) std::swap(x, y);
  if (turn == 2 || turn == 3 || turn == 7 || turn == 8) x = stored.width - 1 - x;
  if (turn == 3 || turn == 4 || turn == 6 || turn == 7) y = stored.height - 1 - y;
  return y * stored.width + x;
}

Image decode(const std::string& bytes) {
  const ImageHeader header = inspect_image(bytes);
  int width = 0, height = 0, channels = 0;
  const std::unique_ptr<stbi_uc, void (*)(void*)> rgba(
      stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()), int(bytes.size()),
                            &width, &height, &channels, 4),
      stbi_image_free);
  if (!rgba || width != header.width || height != header.height) {
    const char* reason = stbi_failure_reason();
    throw BadImage(
        fmt::format("is a damaged {}: {}", header.format,
                    reason != nullptr && *reason != '\0' ? reason : "it cannot be decoded"));
  }

  if (header.orientation >= 5) std::swap(width, height);
  const size_t count = size_t(width) * height;
  Image image{width, height, 3, std::vector<unsigned char>(3 * count),
              std::vector<unsigned char>(count)};
  for (size_t y = 0, i = 0; y < size_t(height); ++y) {
    for (size_t x = 0; x < size_t(width); ++x, ++i) {
      const stbi_uc* pixel = rgba.get() + 4 * stored_index(header, x, y);
      std::copy_n(pixel, 3, &image.pixels[3 * i]);
      image.alpha[i] = pixel[3];
    }
  }
  if (std::all_of(image.alpha.begin(), image.alpha.end(), [](auto a) { return a == 255; })) {
    image.alpha = std::vector<unsigned char>();
  }
  return image;
}

}  // namespace

std::vector<unsigned char> Image::planar() const {
  const size_t count = size_t(width) * height;
  std::vector<unsigned char> planes(pixels.size());
  for (size_t i = 0; i < count; ++i) {
    for (size_t c = 0; c < size_t(channels); ++c) planes[c * count + i] = pixels[i * channels + c];
  }
  return planes;
}

Image read_image(const fs::path& path) {
  try {
    std::error_code error;
    if (fs::is_character_file(path, error)) throw BadImage("is a device, not an image");
    if (fs::file_size(path, error) > INT_MAX && !error) throw BadImage("is too large: over 2 GiB");
    return decode(read_file(path));
  } catch (const BadImage& bad) {
    throw UsageError(fmt::format("{} {}", path.string(), bad.what()));
  }
}

void write_png(const fs::path& path, const Image& image) {
  const int channels = image.channels + (image.alpha.empty() ? 0 : 1);
  std::vector<unsigned char> with_alpha;
  for (size_t i = 0; i < image.alpha.size(); ++i) {
    const unsigned char* pixel = &image.pixels[i * image.channels];
    with_alpha.insert(with_alpha.end(), pixel, pixel + image.channels);
    with_alpha.push_back(image.alpha[i]);
  }
  std::string png;
  const auto append = [](void* text, void* bytes, int size) {
    static_cast<std::string*>(text)->append(static_cast<const char*>(bytes), size);
  };
  const auto& pixels = image.alpha.empty() ? image.pixels : with_alpha;
  if (stbi_write_png_to_func(append, &png, image.width, image.height, channels, pixels.data(), 0) ==
      0) {
    throw UsageError("not enough memory to encode " + path.string());
  }
  write_file(path, png);
}

}  // namespace lab
