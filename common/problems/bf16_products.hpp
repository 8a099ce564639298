// What the problems that multiply in bf16 share.
#pragma once

#include <bit>

#include "check/narrow.hpp"
#include "check/problem.hpp"

namespace lab {

// The same as the conversion, and fast enough for a reference's inner loop.
inline double bf16_value(Bf16 x) { return std::bit_cast<float>(uint32_t{x.bits} << 16); }

// Uniform, or for a case of "integers" all 1 and -1, whose sums are small enough for bf16 to show
// one lost term.
std::vector<Bf16> bf16_operand(const Case& one, Random& random, size_t count);

// Products added up in fp32 and rounded once to bf16.
class Bf16Sum {
 public:
  void add(double term) {
    total_ += term;
    squares_ += term * term;
    ++count_;
  }
  [[nodiscard]] Expected expected(bool is_exact) const;

 private:
  double total_ = 0, squares_ = 0, count_ = 0;
};

// How many outputs to compare when each is a sum of `terms`: all, unless that would take long.
size_t affordable_outputs(int64_t outputs, int64_t terms);

// Refuses a size that is no multiple of `unit`, and says why.
void require_multiple_of(int64_t unit, const std::string& name, int64_t size,
                         const std::string& reason);

}  // namespace lab
