// An array on each rank: handing them out, adding two, and bringing them back.
#pragma once

#include "ranks/ranks.cuh"

using Arrays = lab::PerRank<float>;

__global__ void add_kernel(float* sum, const float* term, size_t n) {
  size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x;
  if (i < n) sum[i] += term[i];
}

// sum += term, on one rank. A piece may be empty, and an empty grid is an error.
inline void add(lab::Ranks& ranks, int rank, float* sum, const float* term, size_t n) {
  if (n > 0) add_kernel<<<unsigned((n + 255) / 256), 256, 0, ranks.stream(rank)>>>(sum, term, n);
}

// Gives row r of `in` to rank r, runs collective(ranks, arrays, n), and puts what rank r then holds
// in row r of `out`. In a real job the rows would be on the ranks already, and stay there.
template <class Collective>
lab::Traffic on_ranks(const float* in, float* out, int count, size_t n, Collective collective) {
  static lab::Ranks ranks;
  ranks.begin(count);
  Arrays data = ranks.allocate<float>(n);
  for (int r = 0; r < count; ++r) ranks.copy(r, data[r], in + r * n, n);
  collective(ranks, data, n);
  for (int r = 0; r < count; ++r) ranks.copy(r, out + r * n, data[r], n);
  ranks.end();
  return ranks.traffic();
}
