// Tools for a row that is shared by the blockDim.x threads of one or more warps.
#pragma once

#include "combine.cuh"

// Shuffles within each warp, and then again over the warps' results.
template <class Combine>
__device__ float across_row(float value) {
  __shared__ float of_warp[32];  // one for each Combine, so the second cannot spoil the first
  value = across_warp<Combine>(value);
  if (blockDim.x == 32) return value;
  int lane = threadIdx.x % 32;
  if (lane == 0) of_warp[threadIdx.x / 32] = value;
  __syncthreads();  // every warp reads every warp's result
  return across_warp<Combine>(lane < blockDim.x / 32 ? of_warp[lane] : Combine::kNothing);
}

template <class Function>
__device__ float each(float v, Function f) {
  return f(v);
}

template <class Function>
__device__ float4 each(float4 v, Function f) {
  return {f(v.x), f(v.y), f(v.z), f(v.w)};
}

__device__ inline void three_passes(const float* in, float* out, size_t cols) {
  float top = -INFINITY, total = 0;
  for (size_t c = threadIdx.x; c < cols; c += blockDim.x) top = fmaxf(top, in[c]);
  top = across_row<Max>(top);
  for (size_t c = threadIdx.x; c < cols; c += blockDim.x) total += expf(in[c] - top);
  total = across_row<Sum>(total);
  for (size_t c = threadIdx.x; c < cols; c += blockDim.x) out[c] = expf(in[c] - top) / total;
}
