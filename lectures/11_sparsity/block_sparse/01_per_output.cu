// Keep or drop whole blocks: one index for 1,024 values.
//
// This is compressed sparse rows again, with a 32 x 32 block for each entry.
// Still slow: two loads for every multiply, as if nothing were known about the neighbours.
#include <cstddef>

constexpr int kBlock = 32;

__global__ void product(const int* starts, const int* columns, const float* blocks, const float* b,
                        float* c, int n) {
  const int strip = blockIdx.x, row = threadIdx.y, column = blockIdx.y * kBlock + threadIdx.x;
  if (column >= n) return;
  float sum = 0;
  for (size_t i = starts[strip], end = starts[strip + 1]; i < end; ++i) {
    const size_t left = size_t(columns[i]) * kBlock;
    for (int j = 0; j < kBlock; ++j) {
      sum += blocks[(i * kBlock + row) * kBlock + j] * b[(left + j) * n + column];
    }
  }
  c[(size_t(strip) * kBlock + row) * n + column] = sum;
}

void solve(const int* starts, const int* columns, const float* blocks, const float* b, float* c,
           int m, int n) {
  const dim3 grid(m / kBlock, (n + kBlock - 1) / kBlock);
  product<<<grid, dim3(kBlock, kBlock)>>>(starts, columns, blocks, b, c, n);
}
