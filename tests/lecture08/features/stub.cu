// Optimise: a feature transform in which every warp takes three paths.
//
// Each of n records is three floats: a count, an angle and a score. They become
// log(1 + count), cos(angle) and tanh(score), in the same layout, and this
// kernel gets it right. Keep it right, and bring 4,096 records down to at most
// 64 divergent branches and 512 load requests.
#include <cmath>
#include <cstddef>

constexpr int kThreads = 256;

__global__ void transform(const float* in, float* out, size_t n) {
  size_t i = blockIdx.x * size_t(kThreads) + threadIdx.x;
  if (i >= 3 * n) return;

  // TODO: how many lanes of a warp are at work in each of these?
  if (i % 3 == 0) {
    out[i] = log1pf(in[i]);
  } else if (i % 3 == 1) {
    out[i] = cosf(in[i]);
  } else {
    out[i] = tanhf(in[i]);
  }
}

void solve(const float* in, float* out, size_t n) {
  transform<<<(3 * n + kThreads - 1) / kThreads, kThreads>>>(in, out, n);
}
