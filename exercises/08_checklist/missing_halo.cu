// Fix: a 3 x 3 maximum that is wrong at a few pixels of every tile.
//
// out[r][c] should be the largest of in[r][c] and those of its eight neighbours
// that lie inside the image. Nearly every pixel comes out right. Find the ones
// that do not, and keep reading the image through the shared tile.
#include <cmath>
#include <cstddef>

constexpr int kTile = 16;
constexpr int kSide = 1 + kTile + 1;

// Outside the image there is nothing that could be a maximum.
__device__ float pixel(const float* in, int row, int col, int rows, int cols) {
  bool inside = row >= 0 && row < rows && col >= 0 && col < cols;
  return inside ? in[size_t(row) * cols + col] : -INFINITY;
}

__global__ void dilate(const float* in, float* out, int rows, int cols) {
  __shared__ float tile[kSide][kSide];
  int x = threadIdx.x, y = threadIdx.y;
  int top = blockIdx.y * kTile, left = blockIdx.x * kTile;
  int row = top + y, col = left + x;

  // Each thread loads its own pixel, and those on an edge of the tile load the halo too.
  tile[y + 1][x + 1] = pixel(in, row, col, rows, cols);
  if (x == 0) tile[y + 1][0] = pixel(in, row, col - 1, rows, cols);
  if (x == kTile - 1) tile[y + 1][kSide - 1] = pixel(in, row, col + 1, rows, cols);
  if (y == 0) tile[0][x + 1] = pixel(in, row - 1, col, rows, cols);
  if (y == kTile - 1) tile[kSide - 1][x + 1] = pixel(in, row + 1, col, rows, cols);
  __syncthreads();  // a window is made of slots that other threads filled

  float best = -INFINITY;
  for (int k = 0; k < 9; ++k) best = fmaxf(best, tile[y + k / 3][x + k % 3]);
  if (row < rows && col < cols) out[size_t(row) * cols + col] = best;
}

void solve(const float* in, float* out, int rows, int cols) {
  dim3 block(kTile, kTile), grid((cols + kTile - 1) / kTile, (rows + kTile - 1) / kTile);
  dilate<<<grid, block>>>(in, out, rows, cols);
}
