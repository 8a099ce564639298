// The two reductions of a softmax, and how a warp carries either out.
#pragma once

#include <cmath>

struct Max {
  static constexpr float kNothing = -INFINITY;
  __device__ static float of(float a, float b) { return fmaxf(a, b); }
};

struct Sum {
  static constexpr float kNothing = 0;
  __device__ static float of(float a, float b) { return a + b; }
};

// Lanes swap with their partners, so all 32 end up with the result.
template <class Combine>
__device__ float across_warp(float value) {
  for (int flip = 16; flip >= 1; flip /= 2)
    value = Combine::of(value, __shfl_xor_sync(0xffffffff, value, flip));
  return value;
}
