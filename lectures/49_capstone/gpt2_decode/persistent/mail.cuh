// Floats that say by themselves when they have arrived: the last bit is that of their layer's
// number.
//
// The word is the whole message, so there is no flag to set after it, and no fence. One bit is
// enough because whoever reads a slot does so in every layer, and what it makes of the value is
// needed before the slot can be written again.
#pragma once

#include "../basics/lanes.cuh"

__device__ inline void post(float* slot, float value, int layer) {
  const unsigned word = (__float_as_uint(value) & ~1u) | (layer & 1);
  asm volatile("st.relaxed.gpu.global.u32 [%0], %1;" ::"l"(slot), "r"(word) : "memory");
}

// Relaxed loads go to L2 every time. Each float of one is atomic, though the whole is not.
__device__ inline void peek(float2& v, const float* slot) {
  asm volatile("ld.relaxed.gpu.global.v2.f32 {%0, %1}, [%2];"
               : "=f"(v.x), "=f"(v.y)
               : "l"(slot)
               : "memory");
}

__device__ inline void peek(float4& v, const float* slot) {
  asm volatile("ld.relaxed.gpu.global.v4.f32 {%0, %1, %2, %3}, [%4];"
               : "=f"(v.x), "=f"(v.y), "=f"(v.z), "=f"(v.w)
               : "l"(slot)
               : "memory");
}

__device__ inline unsigned stale(float2 v, int layer) {
  return ((__float_as_uint(v.x) ^ layer) | (__float_as_uint(v.y) ^ layer)) & 1;
}

__device__ inline unsigned stale(float4 v, int layer) {
  return stale(float2{v.x, v.y}, layer) | stale(float2{v.z, v.w}, layer);
}

// By a whole warp: reads got[i] from slot(i), again and again, until all are from this layer.
template <class Vector, int kCount, class Slot>
__device__ void collect(Vector (&got)[kCount], int layer, Slot slot) {
  unsigned missing;
  do {
    missing = 0;
    for (int i = 0; i < kCount; ++i) peek(got[i], slot(i));
    for (const Vector& one : got) missing |= stale(one, layer);
  } while (__any_sync(lab::kAllLanes, missing));
}

__device__ inline float2 collect_two(const float* slot, int layer) {
  float2 got[1];
  collect(got, layer, [=](int) { return slot; });
  return got[0];
}

__device__ inline Eight collect_eight(const float* slot, int layer) {
  float4 got[2];
  collect(got, layer, [=](int i) { return slot + 4 * i; });
  return {{got[0].x, got[0].y, got[0].z, got[0].w, got[1].x, got[1].y, got[1].z, got[1].w}};
}
