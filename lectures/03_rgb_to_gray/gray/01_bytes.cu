// Read a pixel's three bytes one at a time.
//
// Image files and cameras keep a pixel's colours together, so only the indexing changes.
// Slow: a warp's load asks for just 32 bytes, and the memory system is built for 512.
#include <cstddef>

constexpr int kThreads = 256;

__global__ void to_gray(const unsigned char* rgb, unsigned char* gray, size_t n) {
  size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x;
  if (i >= n) return;
  gray[i] = 0.2989f * rgb[3 * i] + 0.5870f * rgb[3 * i + 1] + 0.1140f * rgb[3 * i + 2];
}

void solve(const unsigned char* rgb, unsigned char* gray, int width, int height) {
  size_t n = size_t(width) * height;
  to_gray<<<(n + kThreads - 1) / kThreads, kThreads>>>(rgb, gray, n);
}
