// Optimise: a row maximum whose warps run half empty.
//
// out[r] is the largest value in row r, and this kernel gets it right. Keep it
// right, and bring 64 rows of 256 values down to at most 512 divergent
// branches, with no bank conflicts.
#include <cmath>

constexpr int kThreads = 256;

__global__ void row_max(const float* in, float* out, int cols) {
  __shared__ float best[kThreads];
  const float* row = in + blockIdx.x * size_t(cols);
  int t = threadIdx.x;

  float mine = -INFINITY;
  for (int c = t; c < cols; c += kThreads) mine = fmaxf(mine, row[c]);
  best[t] = mine;

  // TODO: which threads of a warp pass this `if`?
  for (int stride = 1; stride < kThreads; stride *= 2) {
    __syncthreads();
    if (t % (2 * stride) == 0) best[t] = fmaxf(best[t], best[t + stride]);
  }
  if (t == 0) out[blockIdx.x] = best[0];
}

void solve(const float* in, float* out, int rows, int cols) {
  row_max<<<rows, kThreads>>>(in, out, cols);
}
