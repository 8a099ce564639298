// Apply the ReLU while the sum is still in a register.
//
// One more instruction saves a launch, and a read and a write of the whole matrix.
#include "../elementwise.cuh"

__global__ void bias_relu(const float* x, const float* bias, float* out, size_t n, int cols) {
  if (size_t i = element(); i < n) out[i] = fmaxf(x[i] + bias[i % cols], 0);
}

void solve(const float* x, const float* bias, float* out, int rows, int cols) {
  size_t n = size_t(rows) * cols;
  bias_relu<<<blocks_for(n), kThreads>>>(x, bias, out, n, cols);
}
