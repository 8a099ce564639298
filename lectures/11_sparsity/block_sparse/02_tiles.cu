// A block is dense, so treat it as a dense tile.
//
// The block goes to shared memory, and each thread keeps one column's 32 sums in registers, so a
// value of b is loaded once and used 32 times. All that is left of sparsity is the outer loop,
// which walks a list instead of counting.
#include <cstddef>

constexpr int kBlock = 32, kThreads = 128;

__global__ void product(const int* starts, const int* columns, const float4* blocks, const float* b,
                        float* c, int n) {
  constexpr int kQuads = kBlock / 4;
  __shared__ float4 tile[kBlock * kQuads];
  const int strip = blockIdx.x, column = blockIdx.y * kThreads + threadIdx.x;
  float sums[kBlock] = {};
  for (size_t i = starts[strip], end = starts[strip + 1]; i < end; ++i) {
    for (int q = threadIdx.x; q < kBlock * kQuads; q += kThreads) {
      tile[q] = blocks[i * kBlock * kQuads + q];
    }
    const float* from = &b[size_t(columns[i]) * kBlock * n + min(column, n - 1)];
    __syncthreads();  // the tile is whole
    for (int q = 0; q < kQuads; ++q, from += 4 * size_t(n)) {
      const float4 in{from[0], from[n], from[2 * size_t(n)], from[3 * size_t(n)]};
#pragma unroll
      for (int row = 0; row < kBlock; ++row) {
        const float4 a = tile[row * kQuads + q];  // the same for all lanes: a broadcast
        sums[row] = sums[row] + a.x * in.x + a.y * in.y + a.z * in.z + a.w * in.w;
      }
    }
    __syncthreads();  // everyone has read it, so it may be overwritten
  }
  if (column >= n) return;
#pragma unroll
  for (int row = 0; row < kBlock; ++row) c[(size_t(strip) * kBlock + row) * n + column] = sums[row];
}

void solve(const int* starts, const int* columns, const float* blocks, const float* b, float* c,
           int m, int n) {
  const dim3 grid(m / kBlock, (n + kThreads - 1) / kThreads);
  product<<<grid, kThreads>>>(starts, columns, reinterpret_cast<const float4*>(blocks), b, c, n);
}
