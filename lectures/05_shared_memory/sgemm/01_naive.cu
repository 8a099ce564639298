// One thread for each element of c, with x for the row and y for the column.
//
// That is the order in which we say them, and it gives the right answer.
// Slow: the lanes of a warp differ in x, so each load from a touches 32 different rows.
//
// lab: needs n <= 524280
#include <cstddef>

__global__ void matmul(const float* a, const float* b, float* c, int m, int k, int n) {
  size_t row = blockIdx.x * blockDim.x + threadIdx.x;
  size_t col = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= m || col >= n) return;

  float sum = 0;
  for (size_t j = 0; j < k; ++j) sum += a[row * k + j] * b[j * n + col];
  c[row * n + col] = sum;
}

void solve(const float* a, const float* b, float* c, int m, int k, int n) {
  dim3 block(32, 8), grid((m + 31) / 32, (n + 7) / 8);
  matmul<<<grid, block>>>(a, b, c, m, k, n);
}
