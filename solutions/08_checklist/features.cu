// A feature transform with one thread for each record.
#include <cmath>
#include <cstddef>

constexpr int kThreads = 256;

// Every lane needs all three functions, in the same order, so there is nothing to disagree about.
// A warp's loads are now 12 bytes apart, but the three of them share their sectors in the cache.
__global__ void transform(const float* in, float* out, size_t n) {
  size_t record = blockIdx.x * size_t(kThreads) + threadIdx.x;
  if (record >= n) return;

  out[3 * record] = log1pf(in[3 * record]);
  out[3 * record + 1] = cosf(in[3 * record + 1]);
  out[3 * record + 2] = tanhf(in[3 * record + 2]);
}

void solve(const float* in, float* out, size_t n) {
  transform<<<(n + kThreads - 1) / kThreads, kThreads>>>(in, out, n);
}
