// saxpy, with a thread for each element.
#include <cstddef>

constexpr int kThreads = 256;

// `a` travels by value with the launch; only arrays have to be in device memory.
__global__ void saxpy(float a, const float* x, float* y, size_t n) {
  size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x;
  // Working in place is safe, because no other thread reads or writes this element.
  if (i < n) y[i] = a * x[i] + y[i];
}

void solve(float a, const float* x, float* y, size_t n) {
  saxpy<<<(n + kThreads - 1) / kThreads, kThreads>>>(a, x, y, n);
}
