// Fetch each value once for the block, and use it 16 times.
//
// The block copies a tile of a and a tile of b into shared memory, multiplies them, and moves on
// along k. Where a tile hangs over the edge it is filled with zeros, which add nothing to a sum.
// Still slow: two values from shared memory for every multiply-add.
//
// lab: needs m <= 1048560
#include <cstddef>

constexpr int kTile = 16;

__global__ void matmul(const float* a, const float* b, float* c, int m, int k, int n) {
  __shared__ float a_tile[kTile][kTile], b_tile[kTile][kTile];
  int x = threadIdx.x, y = threadIdx.y;
  size_t row = blockIdx.y * kTile + y, col = blockIdx.x * kTile + x;

  // No early return: a thread outside c still has its share of the tiles to load.
  float sum = 0;
  for (size_t start = 0; start < k; start += kTile) {
    a_tile[y][x] = row < m && start + x < k ? a[row * k + start + x] : 0;
    b_tile[y][x] = start + y < k && col < n ? b[(start + y) * n + col] : 0;
    __syncthreads();  // the tiles must be full before anyone reads them
    for (int j = 0; j < kTile; ++j) sum += a_tile[y][j] * b_tile[j][x];
    __syncthreads();  // and everyone must be done before they are overwritten
  }
  if (row < m && col < n) c[row * n + col] = sum;
}

void solve(const float* a, const float* b, float* c, int m, int k, int n) {
  dim3 block(kTile, kTile), grid((n + kTile - 1) / kTile, (m + kTile - 1) / kTile);
  matmul<<<grid, block>>>(a, b, c, m, k, n);
}
