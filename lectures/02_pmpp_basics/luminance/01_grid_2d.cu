// Lay a two-dimensional grid over the picture, with a thread on each pixel.
//
// Memory has only one dimension, so the thread turns its x and y into an offset: y whole rows,
// then x pixels, at three bytes a pixel.
// Still slow: each load fetches a single byte. Lecture 03 widens them.
// A grid is at most 65,535 blocks high, so:
// lab: needs height <= 524280
#include <cstddef>

__global__ void to_gray(const unsigned char* rgb, unsigned char* gray, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;  // blocks hang over both edges

  size_t pixel = size_t(y) * width + x;
  const unsigned char* colour = rgb + 3 * pixel;
  gray[pixel] = 0.21f * colour[0] + 0.71f * colour[1] + 0.07f * colour[2];
}

void solve(const unsigned char* rgb, unsigned char* gray, int width, int height) {
  dim3 block(32, 8);
  dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  to_gray<<<grid, block>>>(rgb, gray, width, height);
}
