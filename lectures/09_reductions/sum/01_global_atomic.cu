// Let every thread add its element to the total.
//
// A plain `*out += x` would lose updates: two threads read the same old total. atomicAdd cannot.
// Slow: all n additions queue up at one address, so the GPU does them one after another.
#include <cstddef>

constexpr int kThreads = 256;

__global__ void add_each(const float* in, float* out, size_t n) {
  size_t i = blockIdx.x * size_t(kThreads) + threadIdx.x;
  if (i < n) atomicAdd(out, in[i]);
}

void solve(const float* in, float* out, size_t n) {
  cudaMemsetAsync(out, 0, sizeof(float));  // outputs arrive holding garbage
  add_each<<<(n + kThreads - 1) / kThreads, kThreads>>>(in, out, n);
}
