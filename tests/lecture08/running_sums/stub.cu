// Optimise: running sums that queue at one bank of shared memory.
//
// Each row has 32 values, and out[r][c] is in[r][0] + ... + in[r][c]. This
// kernel gets it right, and its global accesses are coalesced. Keep both, and
// bring 256 rows down to at most 256 bank conflicts. None at all is possible.
#include <cstddef>

constexpr int kWidth = 32;
constexpr int kRows = 64;  // for each block, and a thread for each

__global__ void running_sums(const float* in, float* out, int rows) {
  __shared__ float tile[kRows][kWidth];
  size_t first = blockIdx.x * size_t(kRows) * kWidth;
  int count = min(kRows, rows - int(blockIdx.x) * kRows);
  int t = threadIdx.x;

  for (int i = t; i < count * kWidth; i += kRows) tile[i / kWidth][i % kWidth] = in[first + i];
  __syncthreads();  // a thread's row was loaded by other threads

  // TODO: which bank is each lane of a warp in?
  if (t < count) {
    for (int col = 1; col < kWidth; ++col) tile[t][col] += tile[t][col - 1];
  }
  __syncthreads();  // and other threads will store it

  for (int i = t; i < count * kWidth; i += kRows) out[first + i] = tile[i / kWidth][i % kWidth];
}

void solve(const float* in, float* out, int rows) {
  running_sums<<<(rows + kRows - 1) / kRows, kRows>>>(in, out, rows);
}
