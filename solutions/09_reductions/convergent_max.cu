// A row maximum whose working threads stay together.
#include <cmath>

constexpr int kThreads = 256;

__global__ void row_max(const float* in, float* out, int cols) {
  __shared__ float best[kThreads];
  const float* row = in + blockIdx.x * size_t(cols);
  int t = threadIdx.x;

  float mine = -INFINITY;
  for (int c = t; c < cols; c += kThreads) mine = fmaxf(mine, row[c]);
  best[t] = mine;

  // A maximum does not care which values are paired. Pairing the two halves keeps every warp
  // either full or idle until the stride is below 32, and neighbouring lanes in different banks.
  for (int stride = kThreads / 2; stride >= 1; stride /= 2) {
    __syncthreads();
    if (t < stride) best[t] = fmaxf(best[t], best[t + stride]);
  }
  if (t == 0) out[blockIdx.x] = best[0];
}

void solve(const float* in, float* out, int rows, int cols) {
  row_max<<<rows, kThreads>>>(in, out, cols);
}
