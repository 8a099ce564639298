// The backward passes that lecture 28's exercises ask for. They are here so that one test can hold
// every reference, theirs and the ladders', to finite differences.
#pragma once

#include "check/problem.hpp"

namespace lab {

// An optional array that is left out: it reaches `solve` as a null pointer.
struct NoArray {
  const void* pointer = nullptr;
  explicit operator double() const { return 0; }
};

double gelu_in_fp64(double x);

// Low numbers are the common ones, as in text.
std::vector<int> skewed_tokens(Random& random, int64_t count, int64_t vocabulary);

Call make_rmsnorm_backward(const Case& one, Random& random);    // rows, cols
Call make_fp32_norm_backward(const Case& one, Random& random);  // rows, cols
Call make_swiglu_backward(const Case& one, Random& random);     // n
// tokens, inputs, outputs. The data may name "GELU" and "no bias".
Call make_dense_backward(const Case& one, Random& random);
// batch, length, width, vocabulary
Call make_two_tables_backward(const Case& one, Random& random);
// rows, vocabulary. The data may name "smoothed".
Call make_smoothed_loss(const Case& one, Random& random);

}  // namespace lab
