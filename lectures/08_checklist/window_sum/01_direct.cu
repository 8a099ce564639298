// Each thread reads its whole window from global memory.
//
// Slow: every element is asked for 33 times, with a bounds check each time.
#include <cstddef>

constexpr int kThreads = 256;
constexpr int kRadius = 16;

__global__ void window_sum(const float* in, float* out, size_t n) {
  size_t i = blockIdx.x * size_t(kThreads) + threadIdx.x;
  if (i >= n) return;

  float sum = 0;
  for (int k = -kRadius; k <= kRadius; ++k) {
    size_t j = i + k;  // left of element 0 this wraps to a huge number, so one test does both ends
    if (j < n) sum += in[j];
  }
  out[i] = sum;
}

void solve(const float* in, float* out, size_t n) {
  window_sum<<<(n + kThreads - 1) / kThreads, kThreads>>>(in, out, n);
}
