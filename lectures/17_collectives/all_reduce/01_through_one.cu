// Send everything to rank 0, which adds it up and sends the sum back.
//
// Two rounds, however many ranks there are.
// Still slow: rank 0 receives and sends N - 1 whole arrays, while the other ranks' links stand
// idle.
//
// lab: needs 8 devices
#include "../arrays.cuh"

void all_reduce(lab::Ranks& ranks, Arrays data, size_t n) {
  float* inbox = ranks.allocate<float>((ranks.size() - 1) * n)[0];
  for (int r = 1; r < ranks.size(); ++r) ranks.send(r, data[r], 0, inbox + (r - 1) * n, n);
  ranks.exchange();
  for (int r = 1; r < ranks.size(); ++r) add(ranks, 0, data[0], inbox + (r - 1) * n, n);

  for (int r = 1; r < ranks.size(); ++r) ranks.send(0, data[0], r, data[r], n);
  ranks.exchange();
}

void solve(const float* in, float* out, int ranks, size_t n) {
  on_ranks(in, out, ranks, n, all_reduce);
}
