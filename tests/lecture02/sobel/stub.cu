// Write: a Sobel filter, which finds the edges in a gray picture.
//
// Weigh the 3 x 3 pixels around each pixel in two ways, and add them up:
//
//         -1  0  1           -1 -2 -1
//   gx:   -2  0  2     gy:    0  0  0
//         -1  0  1            1  2  1
//
// The output is |gx| + |gy|, capped at 255. For a neighbour outside the
// picture, use the nearest pixel inside it.
#include <cstddef>

__global__ void sobel(const unsigned char* in, unsigned char* out, int width, int height) {
  // TODO: find this thread's pixel, and weigh its neighbours.
}

void solve(const unsigned char* in, unsigned char* out, int width, int height) {
  // TODO: launch a thread for every pixel.
}
