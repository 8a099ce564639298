// What the matrix problems share.
#pragma once

#include "check/problem.hpp"

namespace lab {

// c (m x n) = a (m x k) times b (k x n), all row-major fp32, with everything but a name and sizes.
Problem matmul_problem();

// The sum of a[i * a_step] * b[i * b_step] for i below `length`.
Sum dot_product(const float* a, size_t a_step, const float* b, size_t b_step, size_t length);

}  // namespace lab
