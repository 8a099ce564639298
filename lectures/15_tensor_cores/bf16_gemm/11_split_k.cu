// When there are too few tiles, divide k too.
//
// Up to eight blocks take the same tile, and a part of k each. They are a cluster, so they add up
// their sums in each other's shared memory, and nothing but c is written. The kernel is in
// split.cuh. With a large c there is nothing to split, and so small a tile only loses.
// Still slow: with a few rows, nearly all of a's tile is zeros, which TMA is slow to make up.
// lab: needs sm_90a
// lab: needs m <= 4194240
// lab: needs n <= 4194240
#include "split.cuh"

void solve(const bf16* a, const bf16* b, bf16* c, int m, int k, int n) {
  Split<64, 64, 8>::launch({a, b, c, m, k, n});
}
