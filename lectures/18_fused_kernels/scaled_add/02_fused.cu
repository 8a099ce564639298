// All three operations between one pair of loads and one store.
//
// However long a chain of elementwise operations is, it need touch only its inputs and its output.
#include "../elementwise.cuh"

__global__ void scaled_add_relu(const float* x, const float* y, float* out, float scale, size_t n) {
  if (size_t i = element(); i < n) out[i] = fmaxf(x[i] + scale * y[i], 0);
}

void solve(const float* x, const float* y, float* out, float scale, size_t n) {
  scaled_add_relu<<<blocks_for(n), kThreads>>>(x, y, out, scale, n);
}
