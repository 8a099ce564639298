// Give each thread a column of eight results.
//
// All eight need the same value of b, so it is loaded once and kept in a register: 9 shared loads
// for 8 multiply-adds, where there were 16. The block's tile of c grows to 64 x 64.
// Still slow: each value of a is loaded for a single use.
//
// lab: needs m <= 4194240
#include <cstddef>

constexpr int kTile = 64, kDepth = 8;  // a block's tile of c, and how far along k a step goes
constexpr int kRows = 8;               // of c, for each thread
constexpr int kThreads = kTile * kTile / kRows;
static_assert(kThreads == kTile * kDepth, "each thread loads one element of each tile");

__device__ float load(const float* matrix, size_t row, size_t col, int rows, int cols) {
  return row < rows && col < cols ? matrix[row * cols + col] : 0;
}

__global__ void matmul(const float* a, const float* b, float* c, int m, int k, int n) {
  __shared__ float a_tile[kTile][kDepth], b_tile[kDepth][kTile];
  int t = threadIdx.x, top = blockIdx.y * kTile, left = blockIdx.x * kTile;
  int y = t / kTile * kRows, x = t % kTile;  // where this thread's results start in the tile

  float sums[kRows] = {};
  for (int start = 0; start < k; start += kDepth) {
    a_tile[t / kDepth][t % kDepth] = load(a, top + t / kDepth, start + t % kDepth, m, k);
    b_tile[t / kTile][t % kTile] = load(b, start + t / kTile, left + t % kTile, k, n);
    __syncthreads();  // the tiles must be full before anyone reads them
    for (int j = 0; j < kDepth; ++j) {
      float b_value = b_tile[j][x];
      for (int r = 0; r < kRows; ++r) sums[r] += a_tile[y + r][j] * b_value;
    }
    __syncthreads();  // and everyone must be done before they are overwritten
  }

  for (int r = 0; r < kRows; ++r) {
    size_t row = top + y + r, col = left + x;
    if (row < m && col < n) c[row * n + col] = sums[r];
  }
}

void solve(const float* a, const float* b, float* c, int m, int k, int n) {
  dim3 grid((n + kTile - 1) / kTile, (m + kTile - 1) / kTile);
  matmul<<<grid, kThreads>>>(a, b, c, m, k, n);
}
