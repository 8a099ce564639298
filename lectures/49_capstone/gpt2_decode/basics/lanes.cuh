// Sums of products, within a lane and across neighbouring lanes.
#pragma once

#include "device/pieces.cuh"
#include "device/reduce.cuh"

using lab::Eight;

__device__ inline float dot(const Eight& a, const Eight& b) {
  float sum = 0;
  for (int j = 0; j < 8; ++j) sum += a[j] * b[j];
  return sum;
}

// Each of the kLanes lanes gets their sum.
template <int kLanes>
__device__ float sum_of_lanes(float value) {
  for (int flip = kLanes / 2; flip >= 1; flip /= 2)
    value += __shfl_xor_sync(lab::kAllLanes, value, flip);
  return value;
}

// Lanes `flip` apart add up their first 2 kKept values. The lower keeps the first kKept of the sums
// and the upper the rest, so each has to send only the half that it gives up.
template <int kKept>
__device__ void add_and_halve(Eight& values, int flip) {
  const bool is_upper = (threadIdx.x & flip) != 0;
  for (int i = 0; i < kKept; ++i) {
    const float kept = is_upper ? values[kKept + i] : values[i];
    const float sent = is_upper ? values[i] : values[kKept + i];
    values[i] = kept + __shfl_xor_sync(lab::kAllLanes, sent, flip);
  }
}

// A warp holds 64 values, two to a lane. Every eight lanes get them all, eight to a lane.
__device__ inline Eight spread(float2 pair) {
  Eight values;
  for (int j = 0; j < 8; ++j)
    values[j] =
        __shfl_sync(lab::kAllLanes, j % 2 == 0 ? pair.x : pair.y, threadIdx.x % 8 * 4 + j / 2);
  return values;
}
