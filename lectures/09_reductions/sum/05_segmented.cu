// Give each segment a block of its own.
//
// Blocks cannot wait for each other, but they need not: each adds its result to the total with one
// atomic. That is one for every 2,048 elements, and every SM is busy.
// Still slow: a thread loads two values and then sits through ten barriers.
#include <cstddef>

constexpr int kThreads = 1024;
constexpr int kSegment = 2 * kThreads;

__global__ void sum_segments(const float* in, float* out, size_t n) {
  __shared__ float partial[kThreads];
  int t = threadIdx.x;
  size_t i = blockIdx.x * size_t(kSegment) + t;
  partial[t] = (i < n ? in[i] : 0) + (i + kThreads < n ? in[i + kThreads] : 0);

  for (int stride = kThreads / 2; stride >= 1; stride /= 2) {
    __syncthreads();  // this step reads what other threads wrote in the last one
    if (t < stride) partial[t] += partial[t + stride];
  }
  if (t == 0) atomicAdd(out, partial[0]);
}

void solve(const float* in, float* out, size_t n) {
  cudaMemsetAsync(out, 0, sizeof(float));
  sum_segments<<<(n + kSegment - 1) / kSegment, kThreads>>>(in, out, n);
}
