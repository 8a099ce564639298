// A 3 x 3 maximum whose tile has its whole halo, corners included.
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

  // Loading the four sides one by one leaves out the four corners. A loop over the slots of the
  // tile has no special cases to forget.
  for (int slot = y * kTile + x; slot < kSide * kSide; slot += kTile * kTile) {
    int down = slot / kSide, across = slot % kSide;
    tile[down][across] = pixel(in, top + down - 1, left + across - 1, rows, cols);
  }
  __syncthreads();  // a window is made of slots that other threads filled

  float best = -INFINITY;
  for (int k = 0; k < 9; ++k) best = fmaxf(best, tile[y + k / 3][x + k % 3]);
  if (row < rows && col < cols) out[size_t(row) * cols + col] = best;
}

void solve(const float* in, float* out, int rows, int cols) {
  dim3 block(kTile, kTile), grid((cols + kTile - 1) / kTile, (rows + kTile - 1) / kTile);
  dilate<<<grid, block>>>(in, out, rows, cols);
}
