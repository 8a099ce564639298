// Optimise: a broadcast that loads a few links and leaves the rest idle.
//
// Every rank gets rank 0's array, and any rank can send to any other. This is
// right, but of the N (N - 1) links only N - 1 are used, and each carries all n
// floats. Let no link carry more than two pieces, 2 * ceil(n / N) floats.
// lab: needs 8 devices
#include "ranks/ranks.cuh"

void broadcast(lab::Ranks& ranks, lab::PerRank<float> data, size_t n) {
  // TODO: the other ranks could do some of the sending.
  for (int r = 1; r < ranks.size(); ++r) ranks.send(0, data[0], r, data[r], n);
  ranks.exchange();
}
