// Write: the negative of a picture that has transparency.
//
// `in` and `out` hold width x height pixels, row by row, as r g b a r g b a ...
// Each colour c becomes 255 - c. The alpha, a, is copied as it is.
#include <cstddef>

__global__ void invert(const unsigned char* in, unsigned char* out, int width, int height) {
  // TODO: find this thread's x and y, and write that pixel's four bytes.
}

void solve(const unsigned char* in, unsigned char* out, int width, int height) {
  // TODO: cover the picture with a two-dimensional grid.
}
