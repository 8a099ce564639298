// Read along a row, and write down a column.
//
// Slow: each lane's store lands in a sector of its own. Exchanging x and y would only move the
// trouble to the loads.
// lab: needs rows <= 2097120
#include <cstddef>

constexpr int kTile = 32;
constexpr int kWarps = 8;  // each takes every eighth row of the tile

__global__ void transpose(const float* in, float* out, int rows, int cols) {
  size_t top = blockIdx.y * kTile, left = blockIdx.x * kTile;
  int x = threadIdx.x;

  for (int k = 0; k < kTile; k += kWarps) {
    int y = k + threadIdx.y;
    if (top + y < rows && left + x < cols)
      out[(left + x) * rows + top + y] = in[(top + y) * cols + left + x];
  }
}

void solve(const float* in, float* out, int rows, int cols) {
  dim3 block(kTile, kWarps), grid((cols - 1) / kTile + 1, (rows - 1) / kTile + 1);
  transpose<<<grid, block>>>(in, out, rows, cols);
}
