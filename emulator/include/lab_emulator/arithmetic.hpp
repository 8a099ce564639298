// Where C++ leaves a result undefined and a card does not. In device code the rewriter makes
//
//   a << n          a << clamped << n
//   a >>= n         a >>= clamped = n
//   s.bits <<= n    s.bits = to_shift_left(s.bits) = n
//   (int)x          (int)(to<int>, x)
//   out[i] = x      out[i] = (to<decltype(out[i])>, x)
//
// It knows no types, and needs none: for all but a float on its way to an integer, that comma is
// the built-in one, and does nothing.
#pragma once

#include <limits>
#include <type_traits>

#include "launch.hpp"

namespace lab::emu {

// What a card's cvt gives.
template <class Integer, class Float>
constexpr Integer saturated(Float x) {
  using Limits = std::numeric_limits<Integer>;
  if (__builtin_isnan(x)) {
    return sizeof(Integer) == 8 || sizeof(Float) == 8 ? Integer(1ULL << (8 * sizeof(Integer) - 1))
                                                      : 0;
  }
  if (x <= Float(Limits::min())) return Limits::min();
  return x >= Float(Limits::max()) ? Limits::max() : Integer(x);
}

LAB_INLINE constexpr bool in_host_code() { return !__builtin_is_constant_evaluated() && on_host(); }

namespace arithmetic {

template <class T>
struct To {};

// nvcc converts to 32 bits, and then cuts a narrower integer out of them.
template <class Integer>
using Converted = std::conditional_t<(sizeof(Integer) >= 4), Integer,
                                     std::conditional_t<std::is_signed_v<Integer>, int, unsigned>>;

template <class Integer, class Float>
requires(std::is_floating_point_v<Float>&& std::is_integral_v<Integer> && !std::is_same_v<Integer, bool>) constexpr Integer operator,(
    To<Integer>, Float x) {
  return in_host_code() ? Integer(x) : Integer(saturated<Converted<Integer>>(x));
}

struct Count {
  unsigned bits;
};
struct Clamped {
  LAB_INLINE constexpr Count operator=(unsigned bits) const { return {bits}; }
};
template <class T>
struct Shifted {
  T value;
};

template <class T>
LAB_INLINE constexpr auto operator<<(T value, Clamped) -> Shifted<decltype(value << 1)> {
  return {value};
}
template <class T>
LAB_INLINE constexpr auto operator>>(T value, Clamped) -> Shifted<decltype(value >> 1)> {
  return {value};
}
template <class T>
LAB_INLINE constexpr T operator<<(Shifted<T> left, unsigned bits) {
  return bits < 8 * sizeof(T) || in_host_code() ? left.value << bits : 0;
}
template <class T>
LAB_INLINE constexpr T operator>>(Shifted<T> left, unsigned bits) {
  return bits < 8 * sizeof(T) || in_host_code() ? left.value >> bits
                                                : left.value >> (8 * sizeof(T) - 1) >> 1;
}
template <class T>
LAB_INLINE constexpr T& operator<<=(T& value, Count count) {
  value = value << Clamped() << count.bits;
  return value;
}
template <class T>
LAB_INLINE constexpr T& operator>>=(T& value, Count count) {
  value = value >> Clamped() >> count.bits;
  return value;
}

template <class T, bool is_left>
struct ToShift {
  T value;
  LAB_INLINE constexpr auto operator=(unsigned bits) const {
    if constexpr (is_left) {
      return value << Clamped() << bits;
    } else {
      return value >> Clamped() >> bits;
    }
  }
};

}  // namespace arithmetic

template <class T>
LAB_INLINE constexpr arithmetic::ToShift<T, true> to_shift_left(T value) {
  return {value};
}
template <class T>
LAB_INLINE constexpr arithmetic::ToShift<T, false> to_shift_right(T value) {
  return {value};
}

template <class T>
inline constexpr arithmetic::To<std::remove_cvref_t<T>> to;
inline constexpr arithmetic::Clamped clamped;

}  // namespace lab::emu
