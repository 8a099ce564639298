// Attention of one query over some of the keys, in a form that merges with that over others.
#pragma once

#include <cmath>

// Held by a warp: lane l has columns 4l to 4l + 3, and lanes past the head size hold zeros.
// One key is a partial result, {v, score, 1}. So is a finished one, {out, lse, 1}.
struct Partial {
  float4 sum = {};        // of exp(score - top) v
  float top = -INFINITY;  // no score is larger; -inf means no keys at all
  float total = 0;        // of exp(score - top)

  // Both sides are scaled to the larger top, so no exponent is above 0, and nothing overflows.
  __device__ void merge(const Partial& other) {
    if (other.top == -INFINITY) return;  // or two empty sides would give exp(-inf + inf)
    float new_top = fmaxf(top, other.top);
    float mine = __expf(top - new_top), theirs = __expf(other.top - new_top);
    sum = {sum.x * mine + other.sum.x * theirs, sum.y * mine + other.sum.y * theirs,
           sum.z * mine + other.sum.z * theirs, sum.w * mine + other.sum.w * theirs};
    total = total * mine + other.total * theirs;
    top = new_top;
  }

  __device__ float lse() const { return top + logf(total); }
  __device__ float4 out() const {
    float share = total > 0 ? 1 / total : 0;
    return {sum.x * share, sum.y * share, sum.z * share, sum.w * share};
  }
};

__device__ inline float4 load_row(const float* row, int d) {
  int lane = threadIdx.x % 32;
  float4 mine = {};
  if (4 * lane < d) mine = reinterpret_cast<const float4*>(row)[lane];
  return mine;
}

__device__ inline void store_row(float* row, int d, float4 mine) {
  int lane = threadIdx.x % 32;
  if (4 * lane < d) reinterpret_cast<float4*>(row)[lane] = mine;
}

// One warp, one query, and `count` keys and values whose rows start `stride` floats apart.
__device__ inline Partial attend(const float* query, const float* k, const float* v, int count,
                                 size_t stride, int d) {
  float4 q = load_row(query, d);
  Partial result;
#pragma unroll 4
  for (int j = 0; j < count; ++j) {
    float4 key = load_row(k + j * stride, d), value = load_row(v + j * stride, d);
    float dot = q.x * key.x + q.y * key.y + q.z * key.z + q.w * key.w;
    for (int flip = 16; flip >= 1; flip /= 2) dot += __shfl_xor_sync(0xffffffff, dot, flip);
    result.merge({value, dot * rsqrtf(d), 1});
  }
  return result;
}
