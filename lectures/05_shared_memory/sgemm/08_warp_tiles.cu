// Lay out the work by warps, since it is a warp that reads shared memory.
//
// A warp takes 32 x 64 results. Its lanes stand 4 down and 8 across, on 4 x 4 patches that touch,
// and that pattern repeats twice each way. So each load covers one unbroken run of banks.
// Still slow: the whole block waits for global memory at the start of every step.
//
// lab: needs m <= 8388480
#include "quads.cuh"

constexpr int kTile = 128, kDepth = 8;  // a block's tile of c, and how far along k a step goes
constexpr int kSide = 8;                // a thread has kSide x kSide results
constexpr int kThreads = 256;           // 4 warps down and 2 across

__global__ void __launch_bounds__(kThreads, 2)
    matmul(const float* a, const float* b, float* c, int m, int k, int n) {
  __shared__ __align__(16) float a_tile[kDepth][kTile + 4];  // each row starts 4 banks further on
  __shared__ __align__(16) float b_tile[kDepth][kTile];
  int t = threadIdx.x, top = blockIdx.y * kTile, left = blockIdx.x * kTile;
  int a_row = 4 * t / kDepth, a_col = 4 * t % kDepth;  // the quads that this thread fetches
  int b_row = 4 * t / kTile, b_col = 4 * t % kTile;
  // Its first patch. Four lanes in a row form a 2 x 2 square, and share their loads in pairs.
  int warp = t / 32, lane = t % 32;
  int y = warp / 2 * 32 + (lane / 16 * 2 + lane % 2) * 4;
  int x = warp % 2 * 64 + lane / 2 % 8 * 4;

  alignas(16) float sums[kSide][kSide] = {}, a_part[kSide], b_part[kSide], fetched[4];
  for (int start = 0; start < k; start += kDepth) {
    quad(fetched[0]) = load_quad(a, top + a_row, start + a_col, m, k);
    quad(b_tile[b_row][b_col]) = load_quad(b, start + b_row, left + b_col, k, n);
    for (int i = 0; i < 4; ++i) a_tile[a_col + i][a_row] = fetched[i];
    __syncthreads();  // the tiles must be full before anyone reads them
#pragma unroll
    for (int j = 0; j < kDepth; ++j) {
      for (int r = 0; r < kSide; r += 4) quad(a_part[r]) = quad(a_tile[j][y + 4 * r]);
      for (int s = 0; s < kSide; s += 4) quad(b_part[s]) = quad(b_tile[j][x + 8 * s]);
      for (int r = 0; r < kSide; ++r)
        for (int s = 0; s < kSide; ++s) sums[r][s] += a_part[r] * b_part[s];
    }
    __syncthreads();  // and everyone must be done before they are overwritten
  }

#pragma unroll
  for (int r = 0; r < kSide; ++r) {
    int row = top + y + r / 4 * 16 + r % 4;
    for (int s = 0; s < kSide; s += 4) store_quad(quad(sums[r][s]), c, row, left + x + 8 * s, m, n);
  }
}

void solve(const float* a, const float* b, float* c, int m, int k, int n) {
  dim3 grid((n + kTile - 1) / kTile, (m + kTile - 1) / kTile);
  matmul<<<grid, kThreads>>>(a, b, c, m, k, n);
}
