// A pipeline through two staging buffers.
//
// A buffer changes hands twice. The kernel must wait until it is full, which everyone remembers.
// And the copy after next must wait until it is empty, or it overwrites what is still being read.
// Waiting for an event that was never recorded does nothing, so the first two need no special case.
#include <algorithm>
#include <utility>

constexpr int kChunk = 256;

struct Slot {
  float* staged;
  cudaEvent_t full, empty;
};

__global__ void reverse(const float* staged, float* out, int length) {
  int t = threadIdx.x;
  out[t] = staged[length - 1 - t];
}

void solve(const float* in, float* out, int n) {
  cudaStream_t copies, kernels;
  cudaStreamCreate(&copies);
  cudaStreamCreate(&kernels);
  Slot now{}, next{};
  for (Slot* slot : {&now, &next}) {
    cudaMalloc(&slot->staged, kChunk * sizeof(float));
    cudaEventCreate(&slot->full);
    cudaEventCreate(&slot->empty);
  }

  for (int start = 0; start < n; start += kChunk) {
    int length = std::min(kChunk, n - start);
    cudaStreamWaitEvent(copies, now.empty);
    cudaMemcpyAsync(now.staged, in + start, length * sizeof(float), cudaMemcpyDefault, copies);
    cudaEventRecord(now.full, copies);
    cudaStreamWaitEvent(kernels, now.full);
    reverse<<<1, length, 0, kernels>>>(now.staged, out + start, length);
    cudaEventRecord(now.empty, kernels);
    std::swap(now, next);
  }

  cudaStreamSynchronize(kernels);
  for (Slot* slot : {&now, &next}) {
    cudaFree(slot->staged);
    cudaEventDestroy(slot->full);
    cudaEventDestroy(slot->empty);
  }
  cudaStreamDestroy(copies);
  cudaStreamDestroy(kernels);
}
