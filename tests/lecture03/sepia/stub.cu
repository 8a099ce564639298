// Write: a sepia filter.
//
// `rgb` and `out` hold width x height pixels as r g b r g b ... Each new colour
// is a mix of the old three, truncated, and capped at 255:
//
//   red   = 0.393 r + 0.769 g + 0.189 b
//   green = 0.349 r + 0.686 g + 0.168 b
//   blue  = 0.272 r + 0.534 g + 0.131 b
#include <cstddef>

constexpr int kThreads = 256;

__global__ void sepia(const unsigned char* rgb, unsigned char* out, size_t pixels) {
  // TODO: find this thread's pixel, and write its three new colours.
}

void solve(const unsigned char* rgb, unsigned char* out, int width, int height) {
  // TODO: launch a thread for every pixel.
}
