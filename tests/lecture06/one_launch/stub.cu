// Optimise: a moving average of the weights, with a launch for each tensor.
//
// Tensor t is host_sizes[t] floats from host_starts[t] on, in both arrays; the
// two lists are in host memory. What lies between tensors must not change. Get
// down to one launch, for any count, with few threads that have nothing to do.
#include <cstddef>

constexpr int kThreads = 256;

__global__ void blend(float* average, const float* param, size_t size) {
  const size_t i = blockIdx.x * size_t(kThreads) + threadIdx.x;
  if (i < size) average[i] = 0.75f * average[i] + 0.25f * param[i];
}

void solve(float* averages, const float* params, const size_t* host_starts,
           const size_t* host_sizes, int count) {
  for (int t = 0; t < count; ++t) {
    const size_t start = host_starts[t], size = host_sizes[t];
    if (size == 0) continue;
    blend<<<(size + kThreads - 1) / kThreads, kThreads>>>(averages + start, params + start, size);
  }
}
