// A brighter picture, with a guard for each dimension.
#include <cstddef>

__global__ void brighten(unsigned char* pixels, int width, int height, int amount) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  // A guard on the offset is not enough. An x past the right edge gives a valid offset at the
  // start of the next row, and that pixel already has a thread.
  if (x >= width || y >= height) return;

  size_t i = size_t(y) * width + x;
  pixels[i] = min(pixels[i] + amount, 255);
}

void solve(unsigned char* pixels, int width, int height, int amount) {
  dim3 block(16, 16);
  dim3 grid((width + 15) / 16, (height + 15) / 16);
  brighten<<<grid, block>>>(pixels, width, height, amount);
}
