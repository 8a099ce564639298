// From interleaved colours to planes: nothing but index arithmetic.
#include <cstddef>

constexpr int kThreads = 256;

__global__ void to_planar(const unsigned char* rgb, unsigned char* planes, size_t pixels) {
  size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x;
  if (i >= pixels) return;
  // With a thread for each pixel, a warp writes 32 neighbouring bytes of one plane at a time.
  for (int c = 0; c < 3; ++c) planes[c * pixels + i] = rgb[3 * i + c];
}

void solve(const unsigned char* rgb, unsigned char* planes, int width, int height) {
  size_t pixels = size_t(width) * height;
  to_planar<<<(pixels + kThreads - 1) / kThreads, kThreads>>>(rgb, planes, pixels);
}
