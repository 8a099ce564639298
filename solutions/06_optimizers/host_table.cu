// Divides many gradients by the loss scale, in one launch.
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
  // The vector's elements point into the device, but the vector itself is in host memory. A launch
  // copies its arguments and nothing that they point to, so the table must be copied too.
  const lab::DeviceArray<float*> table(tensors);
  unscale<<<count, kThreads>>>(table.data(), sizes.data(), 1 / loss_scale);
}
