// Build the tree from registers.
//
// A shuffle lets a lane read another lane's register, so a warp sums its 32 values in five steps
// with no memory and no barrier. One more warp sums the 32 warps' results: one barrier, not ten.
// Still wasteful: four bytes a load, a memset first, and a sum that changes from run to run.
#include <cstddef>

constexpr int kThreads = 1024;
constexpr int kPerThread = 16;
constexpr int kSegment = kPerThread * kThreads;

// Lane 0 gets the sum. All 32 lanes must call this, so nobody may have returned early.
__device__ float warp_sum(float value) {
  for (int offset = 16; offset >= 1; offset /= 2)
    value += __shfl_down_sync(0xffffffff, value, offset);
  return value;
}

__global__ void sum_segments(const float* in, float* out, size_t n) {
  __shared__ float warp_totals[kThreads / 32];
  int t = threadIdx.x;

  float mine = 0;
  for (int k = 0; k < kPerThread; ++k) {
    size_t i = blockIdx.x * size_t(kSegment) + k * kThreads + t;
    mine += i < n ? in[i] : 0;
  }

  mine = warp_sum(mine);
  if (t % 32 == 0) warp_totals[t / 32] = mine;
  __syncthreads();  // the first warp reads every warp's total
  if (t < 32) {
    mine = warp_sum(warp_totals[t]);
    if (t == 0) atomicAdd(out, mine);
  }
}

void solve(const float* in, float* out, size_t n) {
  cudaMemsetAsync(out, 0, sizeof(float));
  sum_segments<<<(n + kSegment - 1) / kSegment, kThreads>>>(in, out, n);
}
