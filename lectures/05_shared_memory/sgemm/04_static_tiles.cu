// Tell the compiler how wide the tile is.
//
// As a template argument the width is a constant: the inner loop unrolls, and its addresses become
// fixed offsets. The host can still choose at run time, among the widths that were compiled.
// Still slow: two values from shared memory for every multiply-add.
//
// lab: needs m <= 1048560
#include <cstddef>

template <int kTile>
__global__ void matmul(const float* a, const float* b, float* c, int m, int k, int n) {
  __shared__ float a_tile[kTile][kTile], b_tile[kTile][kTile];
  int x = threadIdx.x, y = threadIdx.y;
  size_t row = blockIdx.y * kTile + y, col = blockIdx.x * kTile + x;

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

template <int kTile>
void launch(const float* a, const float* b, float* c, int m, int k, int n) {
  dim3 block(kTile, kTile), grid((n + kTile - 1) / kTile, (m + kTile - 1) / kTile);
  matmul<kTile><<<grid, block>>>(a, b, c, m, k, n);
}

void solve(const float* a, const float* b, float* c, int m, int k, int n) {
  if (m <= 8 && n <= 8) {
    launch<8>(a, b, c, m, k, n);  // a wider tile would be mostly padding
  } else {
    launch<16>(a, b, c, m, k, n);
  }
}
