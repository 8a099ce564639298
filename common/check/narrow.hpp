// The 16-bit floating-point types as the host holds them, for the arguments of a Call.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "platform/parallel.hpp"

namespace lab {

constexpr double kBf16Roundoff = 0x1p-8, kHalfRoundoff = 0x1p-11;

// A sign bit, then the exponent, then kFraction bits of fraction.
template <int kFraction>
struct Narrow {
  uint16_t bits = 0;

  Narrow() = default;
  // Rounds to nearest, ties to even; too large a value becomes infinite.
  explicit Narrow(double value) {
    const double size = std::abs(value);
    int64_t code = kInfinity | (std::isnan(value) ? kOne / 2 : 0);
    if (std::isfinite(value)) {
      const int exponent = std::max(size == 0 ? -kBias : std::ilogb(size), 1 - kBias);
      // A fraction that rounds up to 2 carries into the exponent, as it should.
      const int64_t fraction = std::llrint(std::ldexp(size, kFraction - exponent));
      code = std::min(kInfinity, (exponent + kBias - 1) * kOne + fraction);
    }
    bits = uint16_t(code | (std::signbit(value) ? 0x8000 : 0));
  }

  operator double() const {  // NOLINT(google-explicit-constructor): it loses nothing
    const int64_t code = bits & 0x7fff, field = code >> kFraction, fraction = code & (kOne - 1);
    double size = code == kInfinity ? std::numeric_limits<double>::infinity() : std::nan("");
    if (code < kInfinity) {
      size = std::ldexp(double(field == 0 ? fraction : kOne + fraction),
                        int(std::max<int64_t>(field, 1)) - kBias - kFraction);
    }
    return (bits & 0x8000) != 0 ? -size : size;
  }

 private:
  static constexpr int64_t kOne = int64_t{1} << kFraction, kInfinity = 0x8000 - kOne;
  static constexpr int kBias = (1 << (14 - kFraction)) - 1;
};

using Bf16 = Narrow<7>;
using Half = Narrow<10>;

template <class T>
std::vector<T> narrowed(const std::vector<float>& values) {
  std::vector<T> result(values.size());
  parallel_runs(values.size(), [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) result[i] = T(values[i]);
  });
  return result;
}

}  // namespace lab
