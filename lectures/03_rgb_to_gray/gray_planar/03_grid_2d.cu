// Give the grid the picture's shape.
//
// Each thread now knows its column and its row, as a blur or a crop would need. It is no faster:
// a 2D grid is only another way to count. x must run along a row, because the 32 threads of a warp
// are neighbours in x, and they should touch neighbouring bytes.
//
// A grid is at most 65,535 blocks high.
// lab: needs height <= 524280
#include <cstddef>

__global__ void to_gray(const unsigned char* rgb, unsigned char* gray, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;  // the grid overhangs on two sides now

  size_t n = size_t(width) * height;
  size_t i = size_t(y) * width + x;
  gray[i] = 0.2989f * rgb[i] + 0.5870f * rgb[n + i] + 0.1140f * rgb[2 * n + i];
}

void solve(const unsigned char* rgb, unsigned char* gray, int width, int height) {
  dim3 block(32, 8);
  dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  to_gray<<<grid, block>>>(rgb, gray, width, height);
}
