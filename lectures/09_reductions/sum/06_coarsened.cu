// Let each thread add many elements before the tree begins.
//
// Adding into a register needs no barrier and leaves no thread idle. With 16 elements a thread,
// the same input needs an eighth as many trees.
// Still wasteful: the last five steps of each tree stop 1,024 threads for the sake of one warp.
#include <cstddef>

constexpr int kThreads = 1024;
constexpr int kPerThread = 16;
constexpr int kSegment = kPerThread * kThreads;

__global__ void sum_segments(const float* in, float* out, size_t n) {
  __shared__ float partial[kThreads];
  int t = threadIdx.x;

  // Stepping by the block's width keeps each warp's 32 loads side by side.
  float mine = 0;
  for (int k = 0; k < kPerThread; ++k) {
    size_t i = blockIdx.x * size_t(kSegment) + k * kThreads + t;
    mine += i < n ? in[i] : 0;
  }
  partial[t] = mine;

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
