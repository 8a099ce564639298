// relu(x + bias) as a framework runs it: a launch for each operation.
//
// Still slow: the sums are written to memory only to be read straight back.
#include "../elementwise.cuh"

__global__ void add_bias(const float* x, const float* bias, float* out, size_t n, int cols) {
  if (size_t i = element(); i < n) out[i] = x[i] + bias[i % cols];
}

void solve(const float* x, const float* bias, float* out, int rows, int cols) {
  size_t n = size_t(rows) * cols;
  add_bias<<<blocks_for(n), kThreads>>>(x, bias, out, n, cols);
  relu_in_place<<<blocks_for(n), kThreads>>>(out, n);
}
