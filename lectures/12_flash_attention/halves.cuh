// A float as the sum of two halves, which have 22 of its 24 bits between them.
//
// A half ends at 65,504, and loses bits below 2^-14. So each array is first scaled by the power of
// two that takes its largest value near the top of that range, which rounds nothing.
#pragma once

#include <cuda_fp16.h>

#include <cstdint>
#include <cstring>

// The power of two that takes `bound` to between 2^14 and 2^15; but at most 2^63, so that the
// product of two is still a float.
__device__ inline float scale_for(float bound) {
  const unsigned exponent = max(__float_as_uint(bound) >> 23, 127U + 14 - 63);
  return __uint_as_float((2 * 127 + 14 - exponent) << 23);
}

// Two neighbours, each in a register's half.
struct Pair {
  uint32_t high, low;
};

__device__ inline Pair split_pair(float first, float second) {
  const __half2 high = __floats2half2_rn(first, second);
  const __half2 low = __floats2half2_rn(first - __low2float(high), second - __high2float(high));
  Pair pair;
  memcpy(&pair.high, &high, sizeof high);
  memcpy(&pair.low, &low, sizeof low);
  return pair;
}

// A row of a product's operand is three rows side by side: the low parts at `low_at` (0 or 1), and
// the high parts at the others. This stores eight neighbours.
__device__ inline void store_parts(uint4* to, int row_pieces, int low_at, const Pair (&p)[4]) {
  to[low_at * row_pieces] = {p[0].low, p[1].low, p[2].low, p[3].low};
  to[(1 - low_at) * row_pieces] = to[2 * row_pieces] = {p[0].high, p[1].high, p[2].high, p[3].high};
}
