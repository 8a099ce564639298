// Memory for what one launch hands to the next. A fused kernel needs none.
#pragma once

#include <cstddef>

// At least `floats` of them, until the next call. It allocates only when it has to grow.
inline float* scratch(size_t floats) {
  static float* memory = nullptr;
  static size_t capacity = 0;
  if (floats > capacity) {
    cudaFree(memory);
    memory = nullptr;
    capacity = cudaMalloc(&memory, floats * sizeof(float)) == cudaSuccess ? floats : 0;
  }
  return memory;
}
