// Load a tile of a and a tile of b once, for the whole block to use.
//
// The tile's width is an argument, so the launch says how much shared memory there is, and the
// kernel divides it up.
// Still slow: the compiler does not know the width, so the inner loop spends its time on counting
// and on addresses.
//
// lab: needs m <= 1048560
#include <cstddef>

__global__ void matmul(const float* a, const float* b, float* c, int m, int k, int n, int tile) {
  extern __shared__ float tiles[];
  float* a_tile = tiles;
  float* b_tile = tiles + tile * tile;
  int x = threadIdx.x, y = threadIdx.y;
  size_t row = blockIdx.y * tile + y, col = blockIdx.x * tile + x;

  float sum = 0;
  for (size_t start = 0; start < k; start += tile) {
    a_tile[y * tile + x] = row < m && start + x < k ? a[row * k + start + x] : 0;
    b_tile[y * tile + x] = start + y < k && col < n ? b[(start + y) * n + col] : 0;
    __syncthreads();  // the tiles must be full before anyone reads them
    for (int j = 0; j < tile; ++j) sum += a_tile[y * tile + j] * b_tile[j * tile + x];
    __syncthreads();  // and everyone must be done before they are overwritten
  }
  if (row < m && col < n) c[row * n + col] = sum;
}

void solve(const float* a, const float* b, float* c, int m, int k, int n) {
  int tile = 16;
  size_t shared_bytes = 2 * tile * tile * sizeof(float);
  dim3 block(tile, tile), grid((n + tile - 1) / tile, (m + tile - 1) / tile);
  matmul<<<grid, block, shared_bytes>>>(a, b, c, m, k, n, tile);
}
