#include "matrices.hpp"

#include <cmath>
#include <limits>

#include "cuda_fp16.h"

namespace lab::emu {
namespace {

double element_at(const void* data, cudaDataType type, size_t i) {
  switch (type) {
    case CUDA_R_64F: return static_cast<const double*>(data)[i];
    case CUDA_R_16F: return widen(static_cast<const uint16_t*>(data)[i], 10);
    case CUDA_R_16BF: return widen(static_cast<const uint16_t*>(data)[i], 7);
    case CUDA_R_8I: return static_cast<const int8_t*>(data)[i];
    case CUDA_R_32I: return static_cast<const int32_t*>(data)[i];
    default: return static_cast<const float*>(data)[i];
  }
}

void set_element(void* data, cudaDataType type, size_t i, double value) {
  switch (type) {
    case CUDA_R_64F: static_cast<double*>(data)[i] = value; break;
    case CUDA_R_16F: static_cast<uint16_t*>(data)[i] = narrow(value, 10); break;
    case CUDA_R_16BF: static_cast<uint16_t*>(data)[i] = narrow(value, 7); break;
    case CUDA_R_8I: static_cast<int8_t*>(data)[i] = saturated<int8_t>(value); break;
    case CUDA_R_32I: static_cast<int32_t*>(data)[i] = saturated<int32_t>(value); break;
    default: static_cast<float*>(data)[i] = float(value);
  }
}

// Calls visit(its place in memory, its place among the values) for each element.
template <class Visit>
void for_each_element(const Matrix& matrix, Visit visit) {
  for (size_t column = 0; column < matrix.columns; ++column) {
    const size_t start = (matrix.reversed ? matrix.columns - 1 - column : column) * matrix.ld;
    for (size_t row = 0; row < matrix.rows; ++row)
      visit(start + row,
            matrix.transposed ? row * matrix.columns + column : column * matrix.rows + row);
  }
}

}  // namespace

size_t bytes_of(cudaDataType type) {
  switch (type) {
    case CUDA_R_64F: return 8;
    case CUDA_R_32F:
    case CUDA_R_32I: return 4;
    case CUDA_R_16F:
    case CUDA_R_16BF: return 2;
    case CUDA_R_8I: return 1;
    default: return 0;
  }
}

Values load_matrix(const Matrix& matrix) {
  Values values(matrix.rows * matrix.columns);
  for_each_element(
      matrix, [&](size_t at, size_t i) { values[i] = element_at(matrix.data, matrix.type, at); });
  return values;
}

void store_matrix(const Matrix& matrix, const Values& values) {
  for_each_element(matrix, [&](size_t at, size_t i) {
    set_element(const_cast<void*>(matrix.data), matrix.type, at, values[i]);
  });
}

Values rounded_to(int bits, Values values) {
  if (bits >= std::numeric_limits<double>::digits) return values;
  for (double& value : values) {
    int exponent = 0;
    const double digits = std::round(std::ldexp(std::frexp(value, &exponent), bits));
    value = std::ldexp(digits, exponent - bits);
  }
  return values;
}

Values matrix_product(const Values& a, const Values& b, size_t m, size_t n, size_t k) {
  Values c(m * n);
  for (size_t column = 0; column < n; ++column) {
    for (size_t inner = 0; inner < k; ++inner) {
      const double factor = b[column * k + inner];
      for (size_t row = 0; row < m; ++row) c[column * m + row] += a[inner * m + row] * factor;
    }
  }
  return c;
}

Values weighted_sum(double alpha, Values x, double beta, const Values& y) {
  for (size_t i = 0; i < x.size(); ++i)
    x[i] = (alpha != 0 ? alpha * x[i] : 0) + (beta != 0 ? beta * y[i] : 0);
  return x;
}

}  // namespace lab::emu
