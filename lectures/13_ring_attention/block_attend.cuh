// One query over a range of keys, by a whole block: its warps each take some, and then merge.
#pragma once

#include "partial.cuh"

constexpr int kWarps = 8, kThreads = 32 * kWarps;

// The first warp gets the result.
__device__ inline Partial merge_warps(Partial mine) {
  __shared__ float4 sums[kWarps][32];
  __shared__ float tops[kWarps], totals[kWarps];
  int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  sums[warp][lane] = mine.sum;
  if (lane == 0) tops[warp] = mine.top, totals[warp] = mine.total;
  __syncthreads();  // the first warp reads what the others found
  for (int w = 1; warp == 0 && w < kWarps; ++w) mine.merge({sums[w][lane], tops[w], totals[w]});
  return mine;
}

__device__ inline Partial block_attend(const float* query, const float* k, const float* v,
                                       int count, int d) {
  int warp = threadIdx.x / 32, own = (count - warp + kWarps - 1) / kWarps;
  return merge_warps(attend(query, k + warp * d, v + warp * d, own, kWarps * d, d));
}
