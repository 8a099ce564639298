// Fix: many small products, from fragments that were loaded by hand.
//
// For each of `count` items, c (16 x 8) should be a (16 x 16) times the
// transpose of b (8 x 16). Nothing crashes and nothing races, yet nearly every
// result is wrong. There are two mistakes; common/device/mma.cuh has the map.
// lab: needs sm_80
#include "device/mma.cuh"

using namespace lab;

// The pointers are to pairs of neighbours, so a row of 16 is 8 of them.
__global__ void products(const uint32_t* a, const uint32_t* b, float2* c) {
  const size_t item = blockIdx.x;
  const int g = threadIdx.x / 4, t = threadIdx.x % 4;
  const uint32_t *upper = a + item * 128 + g * 8 + t, *lower = upper + 64;
  const uint32_t* column = b + item * 64 + g * 8 + t;

  float d[4] = {};
  mma_16x8x16(d, {upper[0], upper[4], lower[0], lower[4]}, column[0], column[4]);
  c[item * 64 + g * 4 + t] = {d[0], d[2]};
  c[item * 64 + (g + 8) * 4 + t] = {d[1], d[3]};
}

void solve(const bf16* a, const bf16* b, float* c, int count) {
  products<<<count, 32>>>(reinterpret_cast<const uint32_t*>(a),
                          reinterpret_cast<const uint32_t*>(b), reinterpret_cast<float2*>(c));
}
