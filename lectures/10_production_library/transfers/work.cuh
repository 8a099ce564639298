// The work on one frame, which every rung shares. It is slight: the copies are what takes the time.
#pragma once

#include "../library/include/cropkit/memory.hpp"
#include "../library/include/cropkit/stream.hpp"

using namespace cropkit;

// In host memory, one frame after another.
struct Video {
  const float* in;
  float* out;
  size_t frames, each;
};

__global__ void brighten_kernel(float* values, size_t n) {
  size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x;
  if (i < n) values[i] = 2 * values[i] + 1;
}

inline void brighten(DeviceBuffer<float>& frame, cudaStream_t stream) {
  brighten_kernel<<<(frame.size() - 1) / 256 + 1, 256, 0, stream>>>(frame.data(), frame.size());
  check(cudaGetLastError(), "launching a kernel");
}
