// Turn the loop's body into a kernel, and the loop into a grid.
//
// Every thread runs the body once, and works out its own `i` from where it stands in the grid.
#include <cstddef>

constexpr int kThreads = 256;

__global__ void to_gray(const unsigned char* rgb, unsigned char* gray, size_t n) {
  size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x;
  if (i >= n) return;  // the last block usually reaches past the end
  gray[i] = 0.2989f * rgb[i] + 0.5870f * rgb[n + i] + 0.1140f * rgb[2 * n + i];
}

void solve(const unsigned char* rgb, unsigned char* gray, int width, int height) {
  size_t n = size_t(width) * height;
  size_t blocks = (n + kThreads - 1) / kThreads;  // rounded up
  to_gray<<<blocks, kThreads>>>(rgb, gray, n);
}
