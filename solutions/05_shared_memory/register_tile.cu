// Cheapest two-leg journeys, with 2 x 2 results to a thread: each shared load serves two sums.
#include <cmath>
#include <cstddef>

constexpr int kSide = 16;         // of the block, and of a step along k
constexpr int kTile = 2 * kSide;  // a thread's results lie kSide apart, so lanes stay adjacent

// No journey leads through a place that does not exist.
__device__ float fare(const float* matrix, size_t row, size_t col, int rows, int cols) {
  return row < rows && col < cols ? matrix[row * cols + col] : INFINITY;
}

__device__ void store(float value, float* c, size_t row, size_t col, int m, int n) {
  if (row < m && col < n) c[row * n + col] = value;
}

__global__ void cheapest(const float* a, const float* b, float* c, int m, int k, int n) {
  // x and y of a float2 belong to the thread's first and second row, or column.
  __shared__ float2 a_tile[kSide][kSide];
  __shared__ float2 b_tile[kSide][kSide];
  int x = threadIdx.x, y = threadIdx.y;
  size_t row = blockIdx.y * kTile + y, col = blockIdx.x * kTile + x;

  float2 upper = {INFINITY, INFINITY}, lower = upper;
  for (int start = 0; start < k; start += kSide) {
    a_tile[y][x] =
        make_float2(fare(a, row, start + x, m, k), fare(a, row + kSide, start + x, m, k));
    b_tile[y][x] =
        make_float2(fare(b, start + y, col, k, n), fare(b, start + y, col + kSide, k, n));
    __syncthreads();  // the tiles must be full before anyone reads them
    for (int j = 0; j < kSide; ++j) {
      float2 first = a_tile[y][j], second = b_tile[j][x];  // into registers, once
      upper = {fminf(upper.x, first.x + second.x), fminf(upper.y, first.x + second.y)};
      lower = {fminf(lower.x, first.y + second.x), fminf(lower.y, first.y + second.y)};
    }
    __syncthreads();  // and everyone must be done before they are overwritten
  }
  store(upper.x, c, row, col, m, n);
  store(upper.y, c, row, col + kSide, m, n);
  store(lower.x, c, row + kSide, col, m, n);
  store(lower.y, c, row + kSide, col + kSide, m, n);
}

void solve(const float* a, const float* b, float* c, int m, int k, int n) {
  dim3 block(kSide, kSide), grid((n + kTile - 1) / kTile, (m + kTile - 1) / kTile);
  cheapest<<<grid, block>>>(a, b, c, m, k, n);
}
