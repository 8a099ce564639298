// A confusion matrix that each block first counts in private.
#include <cstddef>

constexpr int kThreads = 256;
constexpr int kMostClasses = 32;
// A private copy costs one global atomic for each cell, so it pays only if the block has many more
// samples than there are cells.
constexpr int kPerBlock = 16 * kThreads;

__global__ void tally(const int* truth, const int* guess, int* counts, int classes, int n) {
  __shared__ int mine[kMostClasses * kMostClasses];
  int t = threadIdx.x, cells = classes * classes;

  for (int cell = t; cell < cells; cell += kThreads) mine[cell] = 0;
  __syncthreads();  // a thread counts into cells that other threads have cleared

  int first = blockIdx.x * kPerBlock, end = min(first + kPerBlock, n);
  for (int i = first + t; i < end; i += kThreads)
    atomicAdd(&mine[truth[i] * classes + guess[i]], 1);
  __syncthreads();  // a cell is complete only when every thread has finished counting

  for (int cell = t; cell < cells; cell += kThreads) atomicAdd(&counts[cell], mine[cell]);
}

void solve(const int* truth, const int* guess, int* counts, int classes, int n) {
  cudaMemset(counts, 0, classes * classes * sizeof(int));
  tally<<<(n + kPerBlock - 1) / kPerBlock, kThreads>>>(truth, guess, counts, classes, n);
}
