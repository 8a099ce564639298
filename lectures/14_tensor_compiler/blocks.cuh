// Triton's view of a kernel, in C++: a *program* works on whole blocks of values, and never says
// which thread holds which. Here a program is a CUDA block, and each thread keeps its share of
// every Block in registers.
#pragma once

#include <cstddef>

// kLength values, dealt out to kThreads threads like cards, so that accesses coalesce.
template <class T, int kLength, int kThreads>
struct Block {
  static_assert(kLength % kThreads == 0, "each thread holds the same number of values");
  static constexpr int kEach = kLength / kThreads;
  T mine[kEach];

  template <class Function>
  __device__ auto map(Function function) const {
    Block<decltype(function(mine[0])), kLength, kThreads> result;
    for (int k = 0; k < kEach; ++k) result.mine[k] = function(mine[k]);
    return result;
  }
  __device__ auto operator+(T other) const {
    return map([=](T x) { return x + other; });
  }
  __device__ auto operator<(T other) const {
    return map([=](T x) { return x < other; });
  }
};

__device__ inline size_t program_id() { return blockIdx.x; }

// 0, 1, ..., kLength - 1
template <int kLength, int kThreads>
__device__ Block<size_t, kLength, kThreads> arange() {
  Block<size_t, kLength, kThreads> result;
  for (int k = 0; k < result.kEach; ++k) result.mine[k] = k * kThreads + threadIdx.x;
  return result;
}

// Where the mask is false, memory is not touched and the value is `other`.
template <class T, int kLength, int kThreads>
__device__ Block<T, kLength, kThreads> load(const T* from,
                                            const Block<size_t, kLength, kThreads>& offsets,
                                            const Block<bool, kLength, kThreads>& mask,
                                            T other = {}) {
  Block<T, kLength, kThreads> result;
  for (int k = 0; k < result.kEach; ++k)
    result.mine[k] = mask.mine[k] ? from[offsets.mine[k]] : other;
  return result;
}

template <class T, int kLength, int kThreads>
__device__ void store(T* to, const Block<size_t, kLength, kThreads>& offsets,
                      const Block<T, kLength, kThreads>& values,
                      const Block<bool, kLength, kThreads>& mask) {
  for (int k = 0; k < values.kEach; ++k) {
    if (mask.mine[k]) to[offsets.mine[k]] = values.mine[k];
  }
}
