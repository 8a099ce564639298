// What can be done to a pixel. A step is any struct that takes a float3 and gives one.
#pragma once

namespace cropkit {

struct Scale {
  float by;
  __device__ float3 operator()(float3 p) const { return {p.x * by, p.y * by, p.z * by}; }
};

struct Subtract {
  float3 amount;
  __device__ float3 operator()(float3 p) const {
    return {p.x - amount.x, p.y - amount.y, p.z - amount.z};
  }
};

struct Divide {
  float3 by;
  __device__ float3 operator()(float3 p) const { return {p.x / by.x, p.y / by.y, p.z / by.z}; }
};

// The steps are types, so the compiler inlines them all: a new chain is a new fused kernel.
template <class... Steps>
__device__ float3 through(float3 pixel, const Steps&... steps) {
  ((pixel = steps(pixel)), ...);
  return pixel;
}

}  // namespace cropkit
