// Each block counts into bins of its own, and adds them to the result at the end.
//
// Only one block's threads compete for a private bin, and it is on the chip. The result gets 256
// additions from a block, however many bytes the block has counted.
// Still slow: each load brings a thread one byte.
#include <cstddef>

constexpr int kBins = 256;
constexpr int kThreads = 256;
constexpr int kPerThread = 64;

__global__ void histogram(const unsigned char* in, unsigned* counts, int n) {
  __shared__ unsigned bins[kBins];
  for (int bin = threadIdx.x; bin < kBins; bin += kThreads) bins[bin] = 0;
  __syncthreads();  // a thread counts into bins that other threads have cleared

  for (int k = 0; k < kPerThread; ++k) {
    size_t i = (blockIdx.x * size_t(kPerThread) + k) * kThreads + threadIdx.x;
    if (i < n) atomicAdd(&bins[in[i]], 1u);
  }
  __syncthreads();  // a bin is complete only when every thread has finished counting

  for (int bin = threadIdx.x; bin < kBins; bin += kThreads) atomicAdd(&counts[bin], bins[bin]);
}

void solve(const unsigned char* in, unsigned* counts, int n) {
  cudaMemset(counts, 0, kBins * sizeof(unsigned));
  histogram<<<(n - 1) / (kPerThread * kThreads) + 1, kThreads>>>(in, counts, n);
}
