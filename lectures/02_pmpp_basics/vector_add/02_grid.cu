// Launch a thread for each element, in as many blocks as that takes.
//
// The loop is gone: the grid is the loop. Blocks do not depend on each other, so the GPU deals
// them out to however many multiprocessors it has.
// What is left is memory: 12 bytes move for each addition.
#include <cstddef>

constexpr int kThreads = 256;

__global__ void add(const float* a, const float* b, float* c, size_t n) {
  size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];  // the last block may reach past the end
}

void solve(const float* a, const float* b, float* c, size_t n) {
  size_t blocks = (n + kThreads - 1) / kThreads;  // rounded up
  add<<<blocks, kThreads>>>(a, b, c, n);
}
