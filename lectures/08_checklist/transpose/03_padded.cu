// Make each row of the tile one word longer.
//
// Every row then starts one bank further on, so a column passes through all 32 banks.
// Still slow: every 4 bytes cost four memory instructions, with their indices and guards.
// lab: needs rows <= 2097120
#include <cstddef>

constexpr int kTile = 32;
constexpr int kWarps = 8;  // each takes every eighth row of the tile

__global__ void transpose(const float* in, float* out, int rows, int cols) {
  __shared__ float tile[kTile][kTile + 1];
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
