// Keep the working threads together.
//
// Start with the widest stride and halve it. The threads that still work are always the first
// ones, so warps retire whole, and neighbouring threads read neighbouring words.
// Still slow: every step of the tree goes out to global memory.
//
// lab: needs n <= 268435456
#include <cstddef>

constexpr int kThreads = 1024;
constexpr int kSegment = 2 * kThreads;

__device__ float partial[kSegment];  // in global memory

__global__ void sum_tree(const float* in, float* out, size_t n) {
  int t = threadIdx.x;
  float total = 0;
  for (size_t start = 0; start < n; start += kSegment) {
    for (int k = t; k < kSegment; k += kThreads) partial[k] = start + k < n ? in[start + k] : 0;

    for (int stride = kThreads; stride >= 1; stride /= 2) {
      __syncthreads();  // this step reads what other threads wrote in the last one
      if (t < stride) partial[t] += partial[t + stride];
    }
    if (t == 0) total += partial[0];
    __syncthreads();  // thread 0 must finish before the next segment overwrites its values
  }
  if (t == 0) *out = total;
}

void solve(const float* in, float* out, size_t n) { sum_tree<<<1, kThreads>>>(in, out, n); }
