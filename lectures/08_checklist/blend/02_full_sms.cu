// Launch as many warps as the card can hold.
//
// The kernel is unchanged. The runtime knows its registers and shared memory, and so which launch
// fills every SM. While one warp waits for its loads, dozens of others issue theirs.
#include <cstddef>

__global__ void blend(const float* a, const float* b, float* out, float weight, size_t n) {
  size_t step = gridDim.x * blockDim.x;
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += step)
    out[i] = a[i] + weight * (b[i] - a[i]);
}

void solve(const float* a, const float* b, float* out, float weight, size_t n) {
  int blocks = 0, threads = 0;
  cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, blend);
  blend<<<blocks, threads>>>(a, b, out, weight, n);
}
