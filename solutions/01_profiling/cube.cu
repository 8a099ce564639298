// The cube of each element, with a thread for each.
#include <cstddef>

constexpr int kThreads = 256;

__global__ void cube(const float* in, float* out, size_t n) {
  // The cast comes before the product, which could otherwise overflow 32 bits.
  size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x;
  if (i >= n) return;  // the last block usually reaches past the end
  float x = in[i];
  out[i] = x * x * x;
}

void solve(const float* in, float* out, size_t n) {
  size_t blocks = (n + kThreads - 1) / kThreads;  // rounded up, or the tail would have no threads
  cube<<<blocks, kThreads>>>(in, out, n);
}
