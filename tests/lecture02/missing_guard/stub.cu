// Fix: a brighter picture with a stripe down its left side.
//
// This should add `amount` to each pixel of a gray picture, in place, stopping
// at 255. It is perfect at 640 x 480. At 650 x 480 the left edge comes out too
// bright, although no thread reaches outside the array. No barrier is needed.
#include <cstddef>

__global__ void brighten(unsigned char* pixels, int width, int height, int amount) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  size_t i = size_t(y) * width + x;
  if (i >= size_t(width) * height) return;

  pixels[i] = min(pixels[i] + amount, 255);
}

void solve(unsigned char* pixels, int width, int height, int amount) {
  dim3 block(16, 16);
  dim3 grid((width + 15) / 16, (height + 15) / 16);
  brighten<<<grid, block>>>(pixels, width, height, amount);
}
