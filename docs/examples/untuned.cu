// A transpose that is right, and badly configured: ./lab tune transpose docs/examples/untuned.cu
#include <cstddef>

constexpr int kPadding = 0;  // lab: tune 0 1
constexpr int kWarps = 1;    // lab: tune 8 4 16 1
constexpr int kTile = 32;

__global__ void transpose(const float* in, float* out, int rows, int cols, int tiles_across) {
  __shared__ float tile[kTile][kTile + kPadding];
  size_t top = blockIdx.x / tiles_across * kTile, left = blockIdx.x % tiles_across * kTile;
  int x = threadIdx.x;

  for (int y = threadIdx.y; y < kTile; y += kWarps) {
    if (top + y < rows && left + x < cols) tile[y][x] = in[(top + y) * cols + left + x];
  }
  __syncthreads();  // each thread now reads what others wrote
  for (int y = threadIdx.y; y < kTile; y += kWarps) {
    if (left + y < cols && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y];
  }
}

void solve(const float* in, float* out, int rows, int cols) {
  int across = (cols - 1) / kTile + 1, down = (rows - 1) / kTile + 1;
  transpose<<<across * down, dim3(kTile, kWarps)>>>(in, out, rows, cols, across);
}
