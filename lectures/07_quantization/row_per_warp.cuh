// What the plain matrix-vector rungs share: a warp takes a row, and reads it 16 bytes to a lane.
#pragma once

#include <cuda_bf16.h>

#include <cstdint>

using bf16 = __nv_bfloat16;

constexpr int kRowsPerBlock = 4;
const dim3 kRowBlock(32, kRowsPerBlock);  // threadIdx.x is the lane

inline unsigned blocks_for(int rows) { return (rows + kRowsPerBlock - 1) / kRowsPerBlock; }
__device__ inline size_t my_row() { return size_t(blockIdx.x) * kRowsPerBlock + threadIdx.y; }

// As many neighbours as one load can bring.
template <class T>
struct alignas(16) Pack {
  static constexpr int kSize = 16 / sizeof(T);
  __device__ static Pack at(const T* first) { return *reinterpret_cast<const Pack*>(first); }
  T values[kSize];
};

// Adds up the warp's sums, and stores the total.
__device__ inline void finish_row(bf16* out, float sum) {
  for (int offset = 16; offset >= 1; offset /= 2) sum += __shfl_down_sync(0xffffffff, sum, offset);
  if (threadIdx.x == 0) *out = bf16(sum);
}
