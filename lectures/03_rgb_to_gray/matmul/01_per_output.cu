// One thread for each element of the result.
//
// The recipe is the same as for gray: the two outer loops become the grid, and the inner loop, a
// dot product of one row and one column, stays in the kernel.
// Slow: nothing is shared, so every value is loaded again by each thread that needs it.
#include <cstddef>

constexpr int kThreads = 256;

__global__ void matmul(const float* a, const float* b, float* c, int m, int k, int n) {
  size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x;
  if (i >= size_t(m) * n) return;
  size_t row = i / n, column = i % n;  // neighbouring threads get neighbouring columns

  float sum = 0;
  for (size_t j = 0; j < k; ++j) sum += a[row * k + j] * b[j * n + column];
  c[i] = sum;
}

void solve(const float* a, const float* b, float* c, int m, int k, int n) {
  size_t outputs = size_t(m) * n;
  matmul<<<(outputs + kThreads - 1) / kThreads, kThreads>>>(a, b, c, m, k, n);
}
