// Four floats at a time, for the rungs from 07 on.
#pragma once

#include <cstddef>

// This float and the next three, as one value. Its address must be a multiple of 16.
__device__ inline float4& quad(float& first) { return reinterpret_cast<float4&>(first); }

// Four values of a row, with zeros beyond the matrix. `col` is a multiple of 4, so the address is
// aligned, and the four are all inside or all outside, whenever `cols` is a multiple of 4 too.
__device__ inline float4 load_quad(const float* matrix, int row, int col, int rows, int cols) {
  if (row >= rows || col >= cols) return {};
  const float* at = matrix + size_t(row) * cols + col;
  if (cols % 4 == 0) return *reinterpret_cast<const float4*>(at);
  return {at[0], col + 1 < cols ? at[1] : 0, col + 2 < cols ? at[2] : 0,
          col + 3 < cols ? at[3] : 0};
}

// The reverse: whatever lies beyond the matrix is dropped.
__device__ inline void store_quad(float4 v, float* matrix, int row, int col, int rows, int cols) {
  if (row >= rows || col >= cols) return;
  float* at = matrix + size_t(row) * cols + col;
  if (cols % 4 == 0) {
    quad(*at) = v;
    return;
  }
  at[0] = v.x;
  if (col + 1 < cols) at[1] = v.y;
  if (col + 2 < cols) at[2] = v.z;
  if (col + 3 < cols) at[3] = v.w;
}
