// One thread for each element of c, reading straight from global memory.
//
// Slow: a multiply-add is two operations, and it asks for eight bytes. The caches answer most of
// those requests, but each one still has to be made and waited for.
//
// lab: needs m <= 1048560
#include <cstddef>

constexpr int kSide = 16;

__global__ void matmul(const float* a, const float* b, float* c, int m, int k, int n) {
  size_t row = blockIdx.y * kSide + threadIdx.y, col = blockIdx.x * kSide + threadIdx.x;
  if (row >= m || col >= n) return;

  float sum = 0;
  for (size_t j = 0; j < k; ++j) sum += a[row * k + j] * b[j * n + col];
  c[row * n + col] = sum;
}

void solve(const float* a, const float* b, float* c, int m, int k, int n) {
  dim3 block(kSide, kSide), grid((n + kSide - 1) / kSide, (m + kSide - 1) / kSide);
  matmul<<<grid, block>>>(a, b, c, m, k, n);
}
