// Turn the corner in shared memory.
//
// A warp reads a row of `in` into a row of the tile, and later writes a column of the tile to a
// row of `out`. Both global accesses are coalesced.
// Still slow: the 32 words of a column all lie in one bank, which serves them one at a time.
// lab: needs rows <= 2097120
#include <cstddef>

constexpr int kTile = 32;
constexpr int kWarps = 8;  // each takes every eighth row of the tile

__global__ void transpose(const float* in, float* out, int rows, int cols) {
  __shared__ float tile[kTile][kTile];
  size_t top = blockIdx.y * kTile, left = blockIdx.x * kTile;
  int x = threadIdx.x;

  for (int k = 0; k < kTile; k += kWarps) {
    int y = k + threadIdx.y;
    if (top + y < rows && left + x < cols) tile[y][x] = in[(top + y) * cols + left + x];
  }
  __syncthreads();  // a column of the tile was written by all eight warps

  for (int k = 0; k < kTile; k += kWarps) {
    int y = k + threadIdx.y;
    if (left + y < cols && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y];
  }
}

void solve(const float* in, float* out, int rows, int cols) {
  dim3 block(kTile, kWarps), grid((cols - 1) / kTile + 1, (rows - 1) / kTile + 1);
  transpose<<<grid, block>>>(in, out, rows, cols);
}
