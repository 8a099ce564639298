// Deal the tokens out like cards: rank r takes r, r + N, r + 2N...
//
// Every rank then holds early and late tokens alike, so every pair of shards is about half masked,
// and no rank waits for another. Only the sharding changes; the kernel masks by position.
// lab: needs 8 devices
#include "../ring.cuh"

void solve(const float* q, const float* k, const float* v, float* out, float* lse, int count,
           int tokens, int heads, int d) {
  static lab::Ranks ranks;
  ranks.begin(count);
  Ring ring(ranks, striped, q, k, v, tokens, heads, d);
  for (int step = 0; step < count; ++step) {
    ring.send_on(step);
    ranks.start_exchange();
    ring.attend(step);  // it only reads the buffer that is being sent
    ranks.finish_exchange();
  }
  ring.collect(out, lse);
  ranks.end();
}
