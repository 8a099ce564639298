// The arithmetic behind cuBLAS: matrices of any element type, worked on as doubles.
#pragma once

#include <cstdint>
#include <vector>

#include "lab_emulator/runtime_types.hpp"

namespace lab::emu {

// In memory, column by column. A vector is one row, and its step is `ld`.
struct Matrix {
  const void* data;
  cudaDataType type;
  size_t rows, columns, ld;
  bool transposed = false;  // its values are those of its transpose
  bool reversed = false;    // a vector with a negative step
};

using Values = std::vector<double>;  // column by column

size_t bytes_of(cudaDataType type);  // 0 for a type that is not emulated
Values load_matrix(const Matrix& matrix);
void store_matrix(const Matrix& matrix, const Values& values);

// Each to so many significant bits.
Values rounded_to(int bits, Values values);

// Of an m by k and a k by n matrix.
Values matrix_product(const Values& a, const Values& b, size_t m, size_t n, size_t k);
// alpha * x + beta * y. Where a factor is 0, its values are not looked at.
Values weighted_sum(double alpha, Values x, double beta, const Values& y);

}  // namespace lab::emu
