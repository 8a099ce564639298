// Share the loop among the threads of one block.
//
// Thread t takes elements t, t + 256, t + 512 and so on, so any n works.
// Slow: a block runs on one of the GPU's multiprocessors, and all the others stand idle.
#include <cstddef>

constexpr int kThreads = 256;

__global__ void add(const float* a, const float* b, float* c, size_t n) {
  for (size_t i = threadIdx.x; i < n; i += blockDim.x) c[i] = a[i] + b[i];
}

void solve(const float* a, const float* b, float* c, size_t n) { add<<<1, kThreads>>>(a, b, c, n); }
