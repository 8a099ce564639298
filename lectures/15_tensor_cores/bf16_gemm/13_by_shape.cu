// Keep all the kernels, and choose.
//
// Each says how many cycles its busiest SM would take, from its tiles, its waves and the rows that
// a step loads. The least wins, and of equals the first. Splitting has a price, so only the
// smallest tiles may, unless the sum is very long.
// lab: needs sm_90a
// lab: needs n <= 8388480
#include "spread.cuh"
#include "swapped.cuh"
#include "waves.cuh"

void solve(const bf16* a, const bf16* b, bf16* c, int m, int k, int n) {
  const Product p{a, b, c, m, k, n};
  if (m <= 32) {
    const Product q = swapped(p);
    launch_quickest(
        q, {Split<128, 32, 1, Transposed>::plan(q), Split<64, 32, 8, Transposed>::plan(q)});
    return;
  }
  const auto plans = {// A large c: the width that fills the waves.
                      Waves<128, 256>::plan(p), Waves<128, 240>::plan(p), Waves<128, 224>::plan(p),
                      Waves<128, 208>::plan(p), Waves<128, 192>::plan(p), Waves<128, 176>::plan(p),
                      Waves<128, 160>::plan(p), Waves<128, 144>::plan(p), Waves<128, 128>::plan(p),
                      // Rows that split sectors: pairs, which fetch fewer of them.
                      Waves<128, 256, 2>::plan(p), Waves<128, 240, 2>::plan(p),
                      Waves<128, 192, 2>::plan(p), Waves<64, 128, 2>::plan(p),
                      // A small c: a block for each tile, or several.
                      Split<64, 192, 1>::plan(p), Split<64, 128, 1>::plan(p),
                      Split<64, 96, 1>::plan(p), Split<64, 64, 8>::plan(p),
                      // And a very long sum: a block on every SM, and a second kernel.
                      Spread<128, 128>::plan(p), Spread<128, 192>::plan(p)};
  launch_quickest(p, plans);
}
