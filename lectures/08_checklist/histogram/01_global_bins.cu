// Every thread counts straight into the result.
//
// Slow: the whole card queues at 256 addresses, and additions to one address take turns.
#include <cstddef>

constexpr int kBins = 256;
constexpr int kThreads = 256;
constexpr int kPerThread = 64;

__global__ void histogram(const unsigned char* in, unsigned* counts, int n) {
  for (int k = 0; k < kPerThread; ++k) {
    size_t i = (blockIdx.x * size_t(kPerThread) + k) * kThreads + threadIdx.x;
    if (i < n) atomicAdd(&counts[in[i]], 1u);
  }
}

void solve(const unsigned char* in, unsigned* counts, int n) {
  cudaMemset(counts, 0, kBins * sizeof(unsigned));
  histogram<<<(n - 1) / (kPerThread * kThreads) + 1, kThreads>>>(in, counts, n);
}
