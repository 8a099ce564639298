// Add up a tree, and copy down the same tree.
//
// Half of the ranks that are left drop out in each round, as threads did in lecture 09, so there
// are 2 log2(N) rounds. That wins when the array is small and a round's latency is most of its
// cost. Still slow, for large arrays: each round moves the whole array, and most links sit it out.
// lab: needs 8 devices
#include "../arrays.cuh"

void all_reduce(lab::Ranks& ranks, Arrays data, size_t n) {
  const int size = ranks.size();
  Arrays inbox = ranks.allocate<float>(n);
  int gap = 1;
  for (; gap < size; gap *= 2) {
    for (int r = 0; r + gap < size; r += 2 * gap)
      ranks.send(r + gap, data[r + gap], r, inbox[r], n);
    ranks.exchange();
    for (int r = 0; r + gap < size; r += 2 * gap) add(ranks, r, data[r], inbox[r], n);
  }
  for (gap /= 2; gap >= 1; gap /= 2) {
    for (int r = 0; r + gap < size; r += 2 * gap) ranks.send(r, data[r], r + gap, data[r + gap], n);
    ranks.exchange();
  }
}

void solve(const float* in, float* out, int ranks, size_t n) {
  on_ranks(in, out, ranks, n, all_reduce);
}
