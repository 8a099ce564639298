// The types and the functions of single values, which every stage shares.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace micro {

// A graph or a kernel that makes no sense.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// F16 and BF16 are for memory only: all arithmetic is in F32.
enum class Type { Bool, Int, F32, F16, BF16 };

std::string_view name_of(Type type);
int size_of(Type type);
// The nearest value of that type; for Int, the next toward zero.
double round_to(Type type, double value);

// clang-format off
enum class Function {
  Neg, Abs, Exp, Log, Sqrt, Rsqrt, Tanh, RoundF16, RoundBF16,
  Add, Sub, Mul, Div, Max, Min, Less
};
// clang-format on

// All that any stage knows of a function, so a new one is a new line in scalar.cpp.
struct FunctionInfo {
  std::string_view name;
  size_t arity;
  bool takes_ints;
  std::string_view cuda;  // with {0} and {1} for the operands
  double (*exact)(double, double);
};
const FunctionInfo& info_of(Function function);

// What leaves an Add, a Max or a Min unchanged. No other function can reduce.
double identity_of(Function function);

// A row-major matrix in device memory.
struct Array {
  std::string name;
  Type type;
  int rows, cols;

  [[nodiscard]] size_t count() const { return size_t(rows) * size_t(cols); }
  [[nodiscard]] double bytes() const { return double(count()) * size_of(type); }
  [[nodiscard]] std::string describe() const;  // "f32[4096, 128]"
};

// Throws unless it has a plain name, a floating-point type and a usable size.
void require_valid(const Array& array);

// An array's elements on the host, whatever their type.
using Values = std::vector<double>;

}  // namespace micro
