// Where rows are not aligned, cut the tiles so that every store fills whole sectors.
//
// Each row of `out` gets its own cuts, up to seven floats before the tile's edge. So a tile also
// loads the eight rows of `in` above it. Sizes that suit float4s go to rung 4.
#include <cstddef>

namespace quads {
#include "04_swizzled.cu"
}

constexpr int kRows = 64, kCols = 128;  // of `in`, in a tile
constexpr int kHalo = 8;                // floats in a sector
constexpr int kWarps = 8;

__global__ void __launch_bounds__(32 * kWarps)
    transpose(const float* __restrict__ in, float* __restrict__ out, int rows, int cols,
              unsigned tiles_down) {
  __shared__ float tile[kHalo + kRows][kCols + 1];
  int top = int(blockIdx.x % tiles_down) * kRows - kHalo, left = blockIdx.x / tiles_down * kCols;
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32;

  float held[(kHalo + kRows) / kWarps][kCols / 32];  // so that all the loads are in flight at once
#pragma unroll
  for (int i = 0; i < (kHalo + kRows) / kWarps; ++i) {
    for (int j = 0; j < kCols / 32; ++j) {
      int row = top + i * kWarps + warp, col = left + j * 32 + lane;
      held[i][j] = row >= 0 && row < rows && col < cols ? in[size_t(row) * cols + col] : 0;
    }
  }
#pragma unroll
  for (int i = 0; i < (kHalo + kRows) / kWarps; ++i) {
    for (int j = 0; j < kCols / 32; ++j) tile[i * kWarps + warp][j * 32 + lane] = held[i][j];
  }
  __syncthreads();  // a column of the tile was written by all the warps

  for (int x = warp; x < kCols && left + x < cols; x += kWarps) {
    size_t start = size_t(left + x) * rows;  // of this row of `out`
    int cut = kHalo - int(start % kHalo);
    for (int i = 0; i < kRows; i += 32) {
      int y = cut + i + lane, row = top + y;
      if (row >= 0 && row < rows) out[start + row] = tile[y][x];
    }
  }
}

void solve(const float* in, float* out, int rows, int cols) {
  if (rows % 4 == 0 && cols % 4 == 0) return quads::solve(in, out, rows, cols);
  unsigned tiles_down = (unsigned(rows) + kHalo - 1) / kRows + 1,
           tiles_across = (cols - 1) / kCols + 1;
  transpose<<<tiles_down * tiles_across, 32 * kWarps>>>(in, out, rows, cols, tiles_down);
}
