// Read the row once, and keep it in registers.
//
// A row gets as many warps as it takes to hold it, 16 bytes a load. Each value is then read once,
// raised once and written once, which is what a copy does. An array stays in registers only if its
// length is a constant, so there is a kernel for each of a few lengths, as in Triton.
#include <cstdint>

#include "rows.cuh"

constexpr int kMostHeld = 4;      // lab: tune 1 2 4 8
constexpr int kRowsPerBlock = 4;  // where one warp is enough for a row

// Vector is float4 or float. A row is `length` of them, and a thread holds kHeld.
template <int kHeld, class Vector>
__global__ void __launch_bounds__(1024)
    softmax_in_registers(const Vector* in, Vector* out, int rows, int length) {
  size_t row = blockIdx.x * size_t(blockDim.y) + threadIdx.y;
  if (row >= rows) return;
  in += row * length;
  out += row * length;
  const int first = threadIdx.x, step = blockDim.x;

  Vector held[kHeld];
  const Vector nothing = each(Vector{}, [](float) { return -INFINITY; });
  for (int k = 0; k < kHeld; ++k)
    held[k] = first + k * step < length ? in[first + k * step] : nothing;

  float top = -INFINITY, total = 0;
  for (Vector v : held) each(v, [&](float x) { return top = fmaxf(top, x); });
  top = across_row<Max>(top);
  for (Vector& v : held) v = each(v, [&](float x) { return __expf(x - top); });
  for (Vector v : held) each(v, [&](float e) { return total += e; });
  const float share = 1 / across_row<Sum>(total);

  for (int k = 0; k < kHeld; ++k) {
    if (first + k * step < length)
      out[first + k * step] = each(held[k], [&](float e) { return e * share; });
  }
}

// Fills one warp's registers before it takes a second warp, which would cost barriers.
template <int kHeld = 1, class Vector>
void launch(const Vector* in, Vector* out, int rows, int length) {
  int warps = (length - 1) / (32 * kHeld) + 1;
  if constexpr (kHeld < kMostHeld) {
    if (warps > 1) return launch<2 * kHeld>(in, out, rows, length);
  }
  dim3 block(32 * warps, warps == 1 ? kRowsPerBlock : 1);
  softmax_in_registers<kHeld><<<(rows - 1) / block.y + 1, block>>>(in, out, rows, length);
}

// For a row that 1,024 threads cannot hold.
__global__ void softmax_too_wide(const float* in, float* out, int cols) {
  three_passes(in + blockIdx.x * size_t(cols), out + blockIdx.x * size_t(cols), cols);
}

void solve(const float* in, float* out, int rows, int cols) {
  const bool aligned = cols % 4 == 0 && (uintptr_t(in) | uintptr_t(out)) % 16 == 0;
  if (cols / (aligned ? 4 : 1) > 1024 * kMostHeld) {
    softmax_too_wide<<<rows, 1024>>>(in, out, cols);
  } else if (aligned) {
    launch(reinterpret_cast<const float4*>(in), reinterpret_cast<float4*>(out), rows, cols / 4);
  } else {
    launch(in, out, rows, cols);
  }
}
