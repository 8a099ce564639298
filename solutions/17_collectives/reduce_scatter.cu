// A ring reduce-scatter: each piece starts just after its owner, and so ends its lap there.
// lab: needs 8 devices
#include "ranks/ranks.cuh"

__global__ void keep_larger(float* best, const float* other, size_t count) {
  size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x;
  if (i < count) best[i] = fmaxf(best[i], other[i]);
}

void reduce_scatter_max(lab::Ranks& ranks, lab::PerRank<float> data, size_t n) {
  const int size = ranks.size();
  lab::PerRank<float> inbox = ranks.allocate<float>(lab::piece_of(n, size, 0).count);
  for (int hop = 1; hop < size; ++hop) {
    for (int owner = 0; owner < size; ++owner) {
      lab::Piece piece = lab::piece_of(n, size, owner);
      int from = ranks.wrap(owner + hop), to = ranks.wrap(from + 1);
      ranks.send(from, data[from] + piece.first, to, inbox[to], piece.count);
    }
    ranks.exchange();
    for (int to = 0; to < size; ++to) {
      auto [first, count] = lab::piece_of(n, size, ranks.wrap(to - 1 - hop));
      // One block more than the quotient: never too few, and never an empty grid.
      keep_larger<<<count / 256 + 1, 256, 0, ranks.stream(to)>>>(data[to] + first, inbox[to],
                                                                 count);
    }
  }
}
