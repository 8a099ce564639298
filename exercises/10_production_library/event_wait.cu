// Fix: a pipeline that is right for two chunks.
//
// Each chunk of 256 values (the last may be shorter) is copied to one of two
// staging buffers, and a kernel writes it to `out` back to front. Copies and
// kernels have a stream each, so that they overlap. With three chunks or more
// it sometimes goes wrong. Keep the two streams and the two buffers.
#include <algorithm>
#include <utility>

constexpr int kChunk = 256;

struct Slot {
  float* staged;
  cudaEvent_t full;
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
  }

  for (int start = 0; start < n; start += kChunk) {
    int length = std::min(kChunk, n - start);
    cudaMemcpyAsync(now.staged, in + start, length * sizeof(float), cudaMemcpyDefault, copies);
    cudaEventRecord(now.full, copies);
    cudaStreamWaitEvent(kernels, now.full);
    reverse<<<1, length, 0, kernels>>>(now.staged, out + start, length);
    std::swap(now, next);
  }

  cudaStreamSynchronize(kernels);
  for (Slot* slot : {&now, &next}) {
    cudaFree(slot->staged);
    cudaEventDestroy(slot->full);
  }
  cudaStreamDestroy(copies);
  cudaStreamDestroy(kernels);
}
