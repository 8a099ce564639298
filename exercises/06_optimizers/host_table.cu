// Fix: a list of device pointers that the device cannot read.
//
// Mixed-precision training multiplies the loss by loss_scale, so every gradient
// must be divided by it. Each pointer in `tensors` is a good device pointer,
// and still the kernel faults on its first line. Keep it to one launch.
#include <vector>

#include "device/cuda_check.cuh"

constexpr int kThreads = 256;

// A block for each tensor.
__global__ void unscale(float* const* tensors, const size_t* sizes, float factor) {
  float* tensor = tensors[blockIdx.x];
  for (size_t i = threadIdx.x; i < sizes[blockIdx.x]; i += kThreads) tensor[i] *= factor;
}

void solve(float* grads, const size_t* host_starts, const size_t* host_sizes, int count,
           float loss_scale) {
  std::vector<float*> tensors;
  for (int t = 0; t != count; ++t) tensors.push_back(grads + host_starts[t]);
  const lab::DeviceArray<size_t> sizes(std::vector(host_sizes, host_sizes + count));
  unscale<<<count, kThreads>>>(tensors.data(), sizes.data(), 1 / loss_scale);
}
