// relu(x + scale * y), a launch for each operation.
//
// Still slow: seven arrays' worth of traffic, where the task has only three arrays.
#include "../elementwise.cuh"

__global__ void multiply(const float* y, float scale, float* out, size_t n) {
  if (size_t i = element(); i < n) out[i] = scale * y[i];
}

__global__ void add_in_place(const float* x, float* out, size_t n) {
  if (size_t i = element(); i < n) out[i] += x[i];
}

void solve(const float* x, const float* y, float* out, float scale, size_t n) {
  multiply<<<blocks_for(n), kThreads>>>(y, scale, out, n);
  add_in_place<<<blocks_for(n), kThreads>>>(x, out, n);
  relu_in_place<<<blocks_for(n), kThreads>>>(out, n);
}
