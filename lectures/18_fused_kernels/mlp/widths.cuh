// The network: 48 -> 64 -> 40 -> 24. Each layer's weights are stored [out][in].
#pragma once

#include <cstddef>

constexpr int kIn = 48, kFirst = 64, kSecond = 40, kOut = 24;

__device__ inline float dot(float2 a, float2 b, float sum = 0) {
  return sum + a.x * b.x + a.y * b.y;
}

__device__ inline float dot(float4 a, float4 b, float sum = 0) {
  return sum + a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}
