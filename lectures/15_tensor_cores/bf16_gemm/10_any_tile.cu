// Choose the tile that fills the waves.
//
// 1,536 x 1,536 is 72 of rung 9's tiles, which leaves 60 of an H100's SMs idle, but exactly 132
// tiles of 128 x 144. So the kernel, in waves.cuh, becomes a template. Count for each tile the
// cycles that the busiest SM would take, and launch the quickest.
// Still slow: a small c has fewer tiles than the card has SMs, even of the smallest size.
// lab: needs sm_90a
#include "waves.cuh"

void solve(const bf16* a, const bf16* b, bf16* c, int m, int k, int n) {
  const Product p{a, b, c, m, k, n};
  launch_quickest(p, {Waves<128, 256>::plan(p), Waves<128, 144>::plan(p), Waves<64, 64>::plan(p)});
}
