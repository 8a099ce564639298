// The part of a row that one block holds in its registers.
//
// A row may start anywhere, so it is cut into aligned float4s and up to three loose floats at each
// end. The row's first six threads take one of those each.
#pragma once

#include <cfloat>
#include <cstdint>

#include "rows.cuh"

// The largest of some values, and the sum of exp(value - top).
struct alignas(8) Summary {
  float top, total;
};

class Slice {
 public:
  static constexpr int kQuads = 8;  // that a thread holds

  // Loads slice number `index` of the row.
  __device__ Slice(const float* row, int cols, int index)
      : cols_(cols),
        lead_(-uintptr_t(row) % sizeof(float4) / sizeof(float)),
        first_(index * kQuads * blockDim.x + threadIdx.x) {
    const auto* quads = reinterpret_cast<const float4*>(row + lead_) + first_;
    const int step = blockDim.x;
    const float4 nothing{-INFINITY, -INFINITY, -INFINITY, -INFINITY};
#pragma unroll
    for (int k = 0; k < kQuads; ++k)
      held_[k] = first_ + k * step < length() ? quads[k * step] : nothing;
    loose_ = loose_column() < cols ? row[loose_column()] : -INFINITY;
  }

  // Raises each value against the slice's own maximum, as rung 4 does with a whole row.
  __device__ Summary raise() {
    float top = fmaxf(loose_, -FLT_MAX);  // a whole slice may be minus infinity
    for (float4 v : held_) each(v, [&](float x) { return top = fmaxf(top, x); });
    top = across_row<Max>(top);
    float total = loose_ = __expf(loose_ - top);
    for (float4& v : held_) v = each(v, [&](float x) { return __expf(x - top); });
    for (float4 v : held_) each(v, [&](float e) { return total += e; });
    return {top, across_row<Sum>(total)};
  }

  // The row must be aligned as the one that was loaded is.
  __device__ void store(float* row, float share) const {
    auto* quads = reinterpret_cast<float4*>(row + lead_) + first_;
    const int step = blockDim.x;
#pragma unroll
    for (int k = 0; k < kQuads; ++k) {
      if (first_ + k * step < length())
        quads[k * step] = each(held_[k], [&](float e) { return e * share; });
    }
    if (loose_column() < cols_) row[loose_column()] = loose_ * share;
  }

 private:
  __device__ int length() const { return (cols_ - lead_) / 4; }
  __device__ int loose_column() const { return first_ < lead_ ? first_ : first_ + 4 * length(); }

  int cols_, lead_, first_;  // lead_ floats come before the first float4
  float4 held_[kQuads];
  float loose_;
};
