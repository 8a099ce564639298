// CUDA's view: say what one thread does with one element.
//
// The guard keeps the last block's spare threads from running past the end.
// Still slow: each thread has only 4 bytes in flight, too few to keep a large card's memory busy.
#include <cstddef>

constexpr int kThreads = 256;

__global__ void copy_by_thread(const float* in, float* out, size_t n) {
  size_t i = blockIdx.x * size_t(kThreads) + threadIdx.x;
  if (i < n) out[i] = in[i];
}

void solve(const float* in, float* out, size_t n) {
  copy_by_thread<<<(n - 1) / kThreads + 1, kThreads>>>(in, out, n);
}
