// A matrix times a vector: one thread for each element of the result.
//
// Right, but not fast: neighbouring threads read addresses a whole row apart. Lecture 09 shows how
// a warp can share one row.
#include <cstddef>

constexpr int kThreads = 256;

__global__ void matvec(const float* matrix, const float* x, float* y, int rows, int cols) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;

  float sum = 0;  // in a register: y[row] holds garbage, and is far away
  for (int c = 0; c < cols; ++c) sum += matrix[size_t(row) * cols + c] * x[c];
  y[row] = sum;
}

void solve(const float* matrix, const float* x, float* y, int rows, int cols) {
  matvec<<<(rows + kThreads - 1) / kThreads, kThreads>>>(matrix, x, y, rows, cols);
}
