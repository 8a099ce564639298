#include "scalar.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "check/narrow.hpp"

namespace micro {

std::string_view name_of(Type type) {
  return std::array{"bool", "int", "f32", "f16", "bf16"}.at(size_t(type));
}

int size_of(Type type) { return std::array{1, 4, 4, 2, 2}.at(size_t(type)); }

double round_to(Type type, double value) {
  switch (type) {
    case Type::F32: return float(value);
    case Type::F16: return double(lab::Half(value));
    case Type::BF16: return double(lab::Bf16(value));
    default: return std::trunc(value);
  }
}

const FunctionInfo& info_of(Function function) {
  // clang-format off
  static const std::vector<FunctionInfo> kTable{
      {"neg", 1, true, "-{0}", [](double a, double) { return -a; }},
      {"abs", 1, false, "fabsf({0})", [](double a, double) { return std::abs(a); }},
      {"exp", 1, false, "expf({0})", [](double a, double) { return std::exp(a); }},
      {"log", 1, false, "logf({0})", [](double a, double) { return std::log(a); }},
      {"sqrt", 1, false, "sqrtf({0})", [](double a, double) { return std::sqrt(a); }},
      {"rsqrt", 1, false, "rsqrtf({0})", [](double a, double) { return 1 / std::sqrt(a); }},
      {"tanh", 1, false, "tanhf({0})", [](double a, double) { return std::tanh(a); }},
      {"round_f16", 1, false, "from_f16(to_f16({0}))",
       [](double a, double) { return round_to(Type::F16, a); }},
      {"round_bf16", 1, false, "from_bf16(to_bf16({0}))",
       [](double a, double) { return round_to(Type::BF16, a); }},
      {"add", 2, true, "{0} + {1}", [](double a, double b) { return a + b; }},
      {"sub", 2, true, "{0} - {1}", [](double a, double b) { return a - b; }},
      {"mul", 2, true, "{0} * {1}", [](double a, double b) { return a * b; }},
      {"div", 2, true, "{0} / {1}", [](double a, double b) { return a / b; }},
      {"max", 2, false, "fmaxf({0}, {1})", [](double a, double b) { return std::fmax(a, b); }},
      {"min", 2, false, "fminf({0}, {1})", [](double a, double b) { return std::fmin(a, b); }},
      {"less", 2, true, "{0} < {1}", [](double a, double b) { return a < b ? 1.0 : 0.0; }},
  };
  // clang-format on
  return kTable.at(size_t(function));
}

double identity_of(Function function) {
  if (function == Function::Add) return 0;
  if (function == Function::Max) return -HUGE_VAL;
  if (function == Function::Min) return HUGE_VAL;
  throw Error(fmt::format("`{}` cannot reduce; add, max and min can", info_of(function).name));
}

std::string Array::describe() const { return fmt::format("{}[{}, {}]", name_of(type), rows, cols); }

void require_valid(const Array& array) {
  constexpr int kLongestSide = 1 << 30;  // so that a step past the end still fits an int
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  if (array.name.empty() || !std::all_of(array.name.begin(), array.name.end(), is_plain))
    throw Error(fmt::format("`{}` is no name for an array: use letters, digits and _", array.name));
  if (array.type == Type::Bool || array.type == Type::Int)
    throw Error(
        fmt::format("`{}` is {}; an array holds f32, f16 or bf16", array.name, array.describe()));
  if (std::min(array.rows, array.cols) < 1 || std::max(array.rows, array.cols) > kLongestSide)
    throw Error(
        fmt::format("`{}` is {}; each side must be from 1 to 2^30", array.name, array.describe()));
}

}  // namespace micro
