// How the last two rungs read int4 codes, turn them into bf16, and multiply them.
#pragma once

#include "device/mma.cuh"

using namespace lab;

// A weight is used once, so keep it out of L1, where x lives, and let L2 drop it first.
__device__ inline uint4 stream(const uint4* from) {
  uint4 v;
  uint64_t policy;
  asm("createpolicy.fractional.L2::evict_first.b64 %0, 1.0;" : "=l"(policy));
  asm("ld.global.nc.L1::no_allocate.L2::cache_hint.v4.u32 {%0, %1, %2, %3}, [%4], %5;"
      : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w)
      : "l"(from), "l"(policy));
  return v;
}

// Nibbles i and i + 4 of a word, each less 8, as a pair of bf16.
__device__ inline uint32_t unpack(uint32_t word, int i) {
  uint32_t pair;
  asm("lop3.b32 %0, %1, 0x000f000f, 0x43004300, 0xea;"  // (a & b) | c
      : "=r"(pair)
      : "r"(word >> 4 * i));
  const __nv_bfloat162 weights =
      __hsub2(reinterpret_cast<__nv_bfloat162&>(pair), __float2bfloat162_rn(136));
  return reinterpret_cast<const uint32_t&>(weights);
}

// Adds the products of eight values of x with eight weights, in each of two rows. A sum may take
// its terms in any order, so x is shuffled to suit the weights: (0, 4), (1, 5), (2, 6), (3, 7).
__device__ inline void multiply(float (&sums)[4], uint32_t upper, uint32_t lower, uint4 x) {
  mma_16x8x16(sums, {unpack(upper, 0), unpack(lower, 0), unpack(upper, 1), unpack(lower, 1)},
              __byte_perm(x.x, x.z, 0x5410), __byte_perm(x.x, x.z, 0x7632));
  mma_16x8x16(sums, {unpack(upper, 2), unpack(lower, 2), unpack(upper, 3), unpack(lower, 3)},
              __byte_perm(x.y, x.w, 0x5410), __byte_perm(x.y, x.w, 0x7632));
}
