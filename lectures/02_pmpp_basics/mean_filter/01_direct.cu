// Let each thread add up the whole window around its pixel.
//
// The grid's third dimension picks the colour plane. Near an edge the window is cut short, and
// the sum is divided by the number of pixels that are left.
// Slow: 289 loads for each pixel, and the thread next door repeats 272 of them.
// A grid is at most 65,535 blocks high, so:
// lab: needs height <= 524280
#include <cstddef>

constexpr int kRadius = 8, kPlanes = 3;

__global__ void blur(const unsigned char* in, unsigned char* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  size_t plane = blockIdx.z * size_t(width) * height;

  int sum = 0, count = 0;
  for (int row = y - kRadius; row <= y + kRadius; ++row) {
    for (int col = x - kRadius; col <= x + kRadius; ++col) {
      if (row < 0 || row >= height || col < 0 || col >= width) continue;
      sum += in[plane + size_t(row) * width + col];
      ++count;
    }
  }
  out[plane + size_t(y) * width + x] = sum / count;
}

void solve(const unsigned char* in, unsigned char* out, int width, int height) {
  dim3 block(32, 8);
  dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y, kPlanes);
  blur<<<grid, block>>>(in, out, width, height);
}
