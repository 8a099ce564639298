// A launch with a thread for each element.
#pragma once

#include <cstddef>

constexpr int kThreads = 256;

inline unsigned blocks_for(size_t n) { return unsigned((n - 1) / kThreads + 1); }

__device__ inline size_t element() { return blockIdx.x * size_t(kThreads) + threadIdx.x; }

// As a library offers it: a launch of its own.
__global__ void relu_in_place(float* values, size_t n) {
  if (size_t i = element(); i < n) values[i] = fmaxf(values[i], 0);
}
