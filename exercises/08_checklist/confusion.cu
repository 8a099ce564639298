// Optimise: a confusion matrix that every thread fights over.
//
// counts[t][g] is how many of n samples have truth t and guess g. It is
// classes x classes, with at most 32 classes, and this kernel gets it right.
// Keep it right, and bring 32,768 samples of 10 classes down to at most 2,048
// global atomics and 4,096 load requests.
#include <cstddef>

constexpr int kThreads = 256;

__global__ void tally(const int* truth, const int* guess, int* counts, int classes, int n) {
  int i = blockIdx.x * kThreads + threadIdx.x;
  // TODO: a good model sends nearly every thread to the same few cells.
  if (i < n) atomicAdd(&counts[truth[i] * classes + guess[i]], 1);
}

void solve(const int* truth, const int* guess, int* counts, int classes, int n) {
  cudaMemset(counts, 0, classes * classes * sizeof(int));
  tally<<<(n + kThreads - 1) / kThreads, kThreads>>>(truth, guess, counts, classes, n);
}
