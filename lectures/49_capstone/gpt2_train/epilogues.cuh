// What a product can do to its result on the way out, two bf16 to a register. Beside the result
// there may be an `other` matrix of the same shape, which the epilogue reads or writes.
#pragma once

#include "device/pieces.cuh"

namespace train {

using Two = __nv_bfloat162;

__device__ inline Two as_two(unsigned bits) {
  Two two;
  memcpy(static_cast<void*>(&two), &bits, sizeof(bits));
  return two;
}
__device__ inline unsigned as_bits(Two two) {
  unsigned bits;
  memcpy(&bits, &two, sizeof(bits));
  return bits;
}

enum class Other { None, Read, Written };

// Where there is a bias, x already includes it.
template <bool kHasBias, Other kUse>
struct Epilogue {
  static constexpr bool kBias = kHasBias;
  static constexpr Other kOther = kUse;
  __device__ static void apply(Two& /*x*/, Two& /*other*/) {}
};

struct Plain : Epilogue<false, Other::None> {};

struct Biased : Epilogue<true, Other::None> {};

struct AddResidual : Epilogue<true, Other::Read> {
  __device__ static void apply(Two& x, Two& residual) { x = __hadd2(x, residual); }
};

struct TimesSlope : Epilogue<false, Other::Read> {
  __device__ static void apply(Two& x, Two& slope) { x = __hmul2(x, slope); }
};

// GELU is x s, where s = (1 + tanh(u)) / 2 and u = c (x + a x^3). The backward pass wants only its
// slope, s + 2 x s (1 - s) u', which costs three more instructions here, and then one multiply.
struct GeluAndSlope : Epilogue<true, Other::Written> {
  __device__ static float2 value_and_slope(float x) {
    constexpr float kC = 0.79788456F, kA = 0.044715F;
    const float square = x * x;
    float tanh;  // one instruction, and good to 11 bits, where a bf16 keeps 8
    asm("tanh.approx.f32 %0, %1;" : "=f"(tanh) : "f"(x * (kC + kC * kA * square)));
    const float s = 0.5F + 0.5F * tanh, value = x * s;
    return {value, s + (value - value * s) * (2 * kC + 6 * kC * kA * square)};
  }
  __device__ static void apply(Two& x, Two& slope) {
    const float2 first = value_and_slope(__uint_as_float(as_bits(x) << 16));
    const float2 second = value_and_slope(__uint_as_float(as_bits(x) & 0xffff0000));
    x = __floats2bfloat162_rn(first.x, second.x), slope = __floats2bfloat162_rn(first.y, second.y);
  }
};

}  // namespace train
