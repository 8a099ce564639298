// Move 16 bytes with each load.
//
// A thread wants eight values from one column of a's tile. Store that tile transposed, and they lie
// side by side, as b's do: four shared loads for 64 multiply-adds.
// Still slow: lanes 32 bytes apart use only half of the banks, and so collide.
//
// lab: needs m <= 8388480
#include "quads.cuh"

constexpr int kTile = 128, kDepth = 8;  // a block's tile of c, and how far along k a step goes
constexpr int kSide = 8;                // of a thread's square
constexpr int kAcross = kTile / kSide, kThreads = kAcross * kAcross;
static_assert(4 * kThreads == kTile * kDepth, "each thread loads one quad of each tile");

__global__ void __launch_bounds__(kThreads, 2)
    matmul(const float* a, const float* b, float* c, int m, int k, int n) {
  __shared__ __align__(16) float a_tile[kDepth][kTile];
  __shared__ __align__(16) float b_tile[kDepth][kTile];
  int t = threadIdx.x, top = blockIdx.y * kTile, left = blockIdx.x * kTile;
  int a_row = 4 * t / kDepth, a_col = 4 * t % kDepth;  // the quads that this thread fetches
  int b_row = 4 * t / kTile, b_col = 4 * t % kTile;
  int y = t / kAcross * kSide, x = t % kAcross * kSide;  // its corner of the tile

  alignas(16) float sums[kSide][kSide] = {}, a_part[kSide], b_part[kSide], fetched[4];
  for (int start = 0; start < k; start += kDepth) {
    quad(fetched[0]) = load_quad(a, top + a_row, start + a_col, m, k);
    quad(b_tile[b_row][b_col]) = load_quad(b, start + b_row, left + b_col, k, n);
    for (int i = 0; i < 4; ++i) a_tile[a_col + i][a_row] = fetched[i];
    __syncthreads();  // the tiles must be full before anyone reads them
#pragma unroll
    for (int j = 0; j < kDepth; ++j) {
      for (int r = 0; r < kSide; r += 4) quad(a_part[r]) = quad(a_tile[j][y + r]);
      for (int s = 0; s < kSide; s += 4) quad(b_part[s]) = quad(b_tile[j][x + s]);
      for (int r = 0; r < kSide; ++r)
        for (int s = 0; s < kSide; ++s) sums[r][s] += a_part[r] * b_part[s];
    }
    __syncthreads();  // and everyone must be done before they are overwritten
  }

#pragma unroll
  for (int r = 0; r < kSide; ++r)
    for (int s = 0; s < kSide; s += 4)
      store_quad(quad(sums[r][s]), c, top + y + r, left + x + s, m, n);
}

void solve(const float* a, const float* b, float* c, int m, int k, int n) {
  dim3 grid((n + kTile - 1) / kTile, (m + kTile - 1) / kTile);
  matmul<<<grid, kThreads>>>(a, b, c, m, k, n);
}
