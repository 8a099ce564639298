// Give neighbouring threads neighbouring columns.
//
// Now a warp shares one value of a, and reads 32 adjacent values of b.
// Still slow: two loads from global memory for every multiply-add.
//
// lab: needs m <= 524280
#include <cstddef>

__global__ void matmul(const float* a, const float* b, float* c, int m, int k, int n) {
  size_t row = blockIdx.y * blockDim.y + threadIdx.y;
  size_t col = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= m || col >= n) return;

  float sum = 0;
  for (size_t j = 0; j < k; ++j) sum += a[row * k + j] * b[j * n + col];
  c[row * n + col] = sum;
}

void solve(const float* a, const float* b, float* c, int m, int k, int n) {
  dim3 block(32, 8), grid((n + 31) / 32, (m + 7) / 8);
  matmul<<<grid, block>>>(a, b, c, m, k, n);
}
