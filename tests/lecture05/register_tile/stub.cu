// Optimise: cheapest two-leg journeys, with two shared loads for each sum.
//
// a[i][j] is the fare from i to j, and b[j][l] from j to l. c[i][l] is the
// least a[i][j] + b[j][l] over all j: a matmul with min for + and + for *.
// Keep it right, and at 64 x 64 x 64 bring it down to at most 9,000 shared
// loads and 5,120 sectors loaded.
#include <cmath>
#include <cstddef>

constexpr int kTile = 16;

// No journey leads through a place that does not exist.
__device__ float fare(const float* matrix, size_t row, size_t col, int rows, int cols) {
  return row < rows && col < cols ? matrix[row * cols + col] : INFINITY;
}

__global__ void cheapest(const float* a, const float* b, float* c, int m, int k, int n) {
  __shared__ float a_tile[kTile][kTile], b_tile[kTile][kTile];
  int x = threadIdx.x, y = threadIdx.y;
  size_t row = blockIdx.y * kTile + y, col = blockIdx.x * kTile + x;

  // TODO: how many results could use each value that this thread reads?
  float best = INFINITY;
  for (int start = 0; start < k; start += kTile) {
    a_tile[y][x] = fare(a, row, start + x, m, k);
    b_tile[y][x] = fare(b, start + y, col, k, n);
    __syncthreads();
    for (int j = 0; j < kTile; ++j) best = fminf(best, a_tile[y][j] + b_tile[j][x]);
    __syncthreads();
  }
  if (row < m && col < n) c[row * n + col] = best;
}

void solve(const float* a, const float* b, float* c, int m, int k, int n) {
  dim3 block(kTile, kTile), grid((n + kTile - 1) / kTile, (m + kTile - 1) / kTile);
  cheapest<<<grid, block>>>(a, b, c, m, k, n);
}
