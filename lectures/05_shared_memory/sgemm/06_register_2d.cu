// Give each thread a square of 8 x 8 results.
//
// Eight values of a and eight of b make 64 products: 16 shared loads for 64 multiply-adds.
// Still slow: every load moves four bytes, and the lanes of a warp collide in shared memory.
//
// lab: needs m <= 8388480
#include <cstddef>

constexpr int kTile = 128, kDepth = 8;  // a block's tile of c, and how far along k a step goes
constexpr int kSide = 8;                // of a thread's square
constexpr int kAcross = kTile / kSide, kThreads = kAcross * kAcross;

__device__ float load(const float* matrix, size_t row, size_t col, int rows, int cols) {
  return row < rows && col < cols ? matrix[row * cols + col] : 0;
}

__global__ void __launch_bounds__(kThreads, 2)
    matmul(const float* a, const float* b, float* c, int m, int k, int n) {
  __shared__ float a_tile[kTile][kDepth], b_tile[kDepth][kTile];
  int t = threadIdx.x, top = blockIdx.y * kTile, left = blockIdx.x * kTile;
  int y = t / kAcross * kSide, x = t % kAcross * kSide;  // this thread's corner of the tile

  float sums[kSide][kSide] = {};
  for (int start = 0; start < k; start += kDepth) {
    for (int i = t; i < kTile * kDepth; i += kThreads) {
      a_tile[i / kDepth][i % kDepth] = load(a, top + i / kDepth, start + i % kDepth, m, k);
      b_tile[i / kTile][i % kTile] = load(b, start + i / kTile, left + i % kTile, k, n);
    }
    __syncthreads();  // the tiles must be full before anyone reads them
    for (int j = 0; j < kDepth; ++j) {
      float a_part[kSide], b_part[kSide];
      for (int r = 0; r < kSide; ++r) a_part[r] = a_tile[y + r][j];
      for (int s = 0; s < kSide; ++s) b_part[s] = b_tile[j][x + s];
      for (int r = 0; r < kSide; ++r)
        for (int s = 0; s < kSide; ++s) sums[r][s] += a_part[r] * b_part[s];
    }
    __syncthreads();  // and everyone must be done before they are overwritten
  }

#pragma unroll  // an array stays in registers only if every index into it is a constant
  for (int i = 0; i < kSide * kSide; ++i) {
    size_t row = top + y + i / kSide, col = left + x + i % kSide;
    if (row < m && col < n) c[row * n + col] = sums[i / kSide][i % kSide];
  }
}

void solve(const float* a, const float* b, float* c, int m, int k, int n) {
  dim3 grid((n + kTile - 1) / kTile, (m + kTile - 1) / kTile);
  matmul<<<grid, kThreads>>>(a, b, c, m, k, n);
}
