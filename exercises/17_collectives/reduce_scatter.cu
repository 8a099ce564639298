// Write: a ring reduce-scatter that finds maxima, as shared int8 scales need.
//
// data[r] is rank r's array of n. Afterwards, lab::piece_of(n, ranks.size(), r)
// of it must hold the largest that any rank had at each index; the rest may
// hold anything. Mind that it is piece r, not r + 1. Send only to neighbours,
// and at most (ranks.size() - 1) * n floats in all. Pieces may be empty.
// lab: needs 8 devices
#include "ranks/ranks.cuh"

__global__ void keep_larger(float* best, const float* other, size_t count) {
  size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x;
  if (i < count) best[i] = fmaxf(best[i], other[i]);
}

void reduce_scatter_max(lab::Ranks& ranks, lab::PerRank<float> data, size_t n) {
  // TODO: allocate somewhere to receive; then send, exchange and combine, round by round.
}
