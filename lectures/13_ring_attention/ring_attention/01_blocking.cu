// Attend to the keys that are here, then pass them to the next rank.
//
// After N steps every query has met every key, and no rank has held more than two shards of them.
// Still slow: the links wait for the kernels, and the kernels for the links.
// lab: needs 8 devices
#include "../ring.cuh"

void solve(const float* q, const float* k, const float* v, float* out, float* lse, int count,
           int tokens, int heads, int d) {
  static lab::Ranks ranks;
  ranks.begin(count);
  Ring ring(ranks, contiguous, q, k, v, tokens, heads, d);
  for (int step = 0; step < count; ++step) {
    ring.attend(step);
    ring.send_on(step);
    ranks.exchange();
  }
  ring.collect(out, lse);
  ranks.end();
}
