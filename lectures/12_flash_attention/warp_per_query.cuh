// One query's running softmax, held by a warp. Lane l keeps columns l, l + 32, ...
#pragma once

#include <cmath>

template <int kD>
struct RunningQuery {
  static constexpr int kHeld = kD / 32;
  float q[kHeld], out[kHeld] = {};
  float top = -INFINITY;  // the largest score so far
  float total = 0;        // the sum of exp(score - top) so far
  int lane = threadIdx.x % 32;

  __device__ explicit RunningQuery(const float* query) {
    for (int c = 0; c < kHeld; ++c) q[c] = query[32 * c + lane] * rsqrtf(kD);
  }

  __device__ void take(const float* key, const float* value) {
    float score = 0;
    for (int c = 0; c < kHeld; ++c) score += q[c] * key[32 * c + lane];
    for (int flip = 16; flip >= 1; flip /= 2) score += __shfl_xor_sync(0xffffffff, score, flip);

    // Everything so far was weighed against the old top. One factor moves it all to the new one.
    float new_top = fmaxf(top, score);
    float shrink = __expf(top - new_top), weight = __expf(score - new_top);
    total = total * shrink + weight;
    for (int c = 0; c < kHeld; ++c) out[c] = out[c] * shrink + weight * value[32 * c + lane];
    top = new_top;
  }

  __device__ void store(float* row, float* lse) const {
    for (int c = 0; c < kHeld; ++c) row[32 * c + lane] = out[c] / total;
    if (lane == 0) *lse = top + logf(total);
  }
};
