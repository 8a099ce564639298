// Start passing the keys on before attending to them.
//
// A step's work grows with the square of a shard's length, and its message only with the length,
// so with long enough shards the transfer is free.
// Still slow: under a causal mask the first rank has one step's work, and the last has N.
// lab: needs 8 devices
#include "../ring.cuh"

void solve(const float* q, const float* k, const float* v, float* out, float* lse, int count,
           int tokens, int heads, int d) {
  static lab::Ranks ranks;
  ranks.begin(count);
  Ring ring(ranks, contiguous, q, k, v, tokens, heads, d);
  for (int step = 0; step < count; ++step) {
    ring.send_on(step);
    ranks.start_exchange();
    ring.attend(step);  // it only reads the buffer that is being sent
    ranks.finish_exchange();
  }
  ring.collect(out, lse);
  ranks.end();
}
