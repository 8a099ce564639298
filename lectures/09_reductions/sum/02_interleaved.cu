// Add pairs, then pairs of pairs: a tree.
//
// 2,048 values need 11 steps, and each step's additions are independent. Only the threads of one
// block can wait for each other, so a single block works through the input a segment at a time.
// Still slow: the working threads drift further apart each step, so most warps run nearly empty.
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

    for (int stride = 1; stride <= kThreads; stride *= 2) {
      __syncthreads();  // this step reads what other threads wrote in the last one
      if (t % stride == 0) partial[2 * t] += partial[2 * t + stride];
    }
    if (t == 0) total += partial[0];
    __syncthreads();  // thread 0 must finish before the next segment overwrites its values
  }
  if (t == 0) *out = total;
}

void solve(const float* in, float* out, size_t n) { sum_tree<<<1, kThreads>>>(in, out, n); }
