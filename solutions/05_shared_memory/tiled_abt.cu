// a times the transpose of b. Both tiles are filled along k, the direction that is contiguous.
#include <cstddef>

constexpr int kTile = 32;

__device__ float load(const float* matrix, size_t row, size_t col, int rows, int cols) {
  return row < rows && col < cols ? matrix[row * cols + col] : 0;
}

__global__ void a_times_bt(const float* a, const float* b, float* c, int m, int k, int n) {
  // A warp reads down a column of b_tile. With rows of 33, that column crosses all 32 banks.
  __shared__ float a_tile[kTile][kTile];
  __shared__ float b_tile[kTile][kTile + 1];
  int x = threadIdx.x, y = threadIdx.y;
  size_t top = blockIdx.y * kTile, left = blockIdx.x * kTile;

  float sum = 0;
  for (int start = 0; start < k; start += kTile) {
    a_tile[y][x] = load(a, top + y, start + x, m, k);
    b_tile[y][x] = load(b, left + y, start + x, n, k);
    __syncthreads();  // the tiles must be full before anyone reads them
    for (int j = 0; j < kTile; ++j) sum += a_tile[y][j] * b_tile[x][j];
    __syncthreads();  // and everyone must be done before they are overwritten
  }
  if (top + y < m && left + x < n) c[(top + y) * n + left + x] = sum;
}

void solve(const float* a, const float* b, float* c, int m, int k, int n) {
  dim3 block(kTile, kTile), grid((n + kTile - 1) / kTile, (m + kTile - 1) / kTile);
  a_times_bt<<<grid, block>>>(a, b, c, m, k, n);
}
