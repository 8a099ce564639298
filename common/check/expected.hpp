// A reference value in fp64, and how far from it a right answer may lie.
#pragma once

#include <cmath>
#include <cstddef>

namespace lab {

constexpr double kFloatRoundoff = 0x1p-24;

struct Expected {
  double value = 0;
  double bound = 0;

  // Never true of NaN.
  [[nodiscard]] bool accepts(double got) const {
    return got == value || std::abs(got - value) <= bound;
  }
};

inline Expected exactly(double value) { return {value, 0}; }

// The result of a few fp32 operations, each of which may round.
inline Expected within_roundings(double value, double roundings, double scale = 0) {
  return {value, roundings * kFloatRoundoff * std::fmax(std::abs(value), scale)};
}

// An fp32 result cut down to a whole number. Either neighbour is right only where the exact value
// is so close to a whole number that rounding could fall on either side.
inline Expected truncated(double exact) {
  const double slack = 8 * kFloatRoundoff * std::abs(exact);
  const double low = std::floor(exact - slack), high = std::floor(exact + slack);
  return {(low + high) / 2, (high - low) / 2};
}

// An fp32 sum, added up in any sensible order.
//
// The textbook bound, n * roundoff * sum of magnitudes, would accept 0 for signed data. But the n
// rounding errors are independent, so they grow as sqrt(n); and a partial sum is about as large as
// the terms' Euclidean norm or the total, whichever is more. tests/common/bounds_test.cpp
// calibrates the factor against sequential, tree and shuffled orders.
class Sum {
 public:
  void add(double term) {
    total_ += term;
    squares_ += term * term;
    ++count_;
  }
  void add(const Sum& other) {
    total_ += other.total_;
    squares_ += other.squares_;
    count_ += other.count_;
  }

  [[nodiscard]] double total() const { return total_; }
  [[nodiscard]] Expected expected() const {
    return within_roundings(total_, 8 * std::sqrt(double(count_)), std::sqrt(squares_));
  }

 private:
  double total_ = 0, squares_ = 0;
  size_t count_ = 0;
};

}  // namespace lab
