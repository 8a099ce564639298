// One token through a linear layer, with the weights stored in 16, 8 and 4 bits.
#include "problems/bf16_products.hpp"

namespace lab {
namespace {

// Adds a format's arrays to the call, and gives back the weight at a flat index.
using GemvWeight = std::function<double(size_t)>;
using GemvFormat = GemvWeight (*)(Call&, const Case&, Random&);

template <class T>
std::vector<T> gemv_codes(Random& random, size_t count) {
  const std::vector<unsigned char> bytes = random.bytes(count * sizeof(T));
  std::vector<T> codes(count);
  std::memcpy(codes.data(), bytes.data(), bytes.size());
  return codes;
}

std::vector<Bf16> gemv_scales(const Case& one, Random& random, size_t count) {
  return narrowed<Bf16>(one.data == "integers" ? random.integers(count, 2)
                                               : random.uniform(count, 0.005F, 0.02F));
}

GemvWeight gemv_bf16(Call& call, const Case& one, Random& random) {
  require_multiple_of(8, "cols", one.shape[1], "rows are read 16 bytes at a time");
  const auto weights =
      call.input("weights", bf16_operand(one, random, one.shape[0] * one.shape[1]));
  return [=](size_t i) { return bf16_value(weights[i]); };
}

GemvWeight gemv_int8(Call& call, const Case& one, Random& random) {
  const int64_t rows = one.shape[0], cols = one.shape[1];
  require_multiple_of(16, "cols", cols, "rows are read 16 bytes at a time");
  const auto weights = call.input("weights", gemv_codes<int8_t>(random, rows * cols));
  const auto scales = call.input("scales", gemv_scales(one, random, rows));
  return [=](size_t i) { return weights[i] * bf16_value(scales[i / cols]); };
}

GemvWeight gemv_int4(Call& call, const Case& one, Random& random) {
  constexpr int64_t kGroup = 128;
  require_multiple_of(kGroup, "cols", one.shape[1], "that many weights share a scale");
  const int64_t count = one.shape[0] * one.shape[1];
  const auto weights = call.input("weights", gemv_codes<uint32_t>(random, count / 8));
  const auto scales = call.input("scales", gemv_scales(one, random, count / kGroup));
  return [=](size_t i) {
    return (int(weights[i / 8] >> i % 8 * 4 & 15) - 8) * bf16_value(scales[i / kGroup]);
  };
}

Problem gemv_problem(const std::string& type, const std::string& arrays, const std::string& rule,
                     double bits, GemvFormat format) {
  const auto make = [format](const Case& one, Random& random) {
    const int64_t rows = one.shape[0], cols = one.shape[1];
    Call call;
    const GemvWeight weight = format(call, one, random);
    const auto x = call.input("x", bf16_operand(one, random, cols));
    const auto reference = [=](size_t row) {
      Bf16Sum sum;
      for (int64_t j = 0; j < cols; ++j) sum.add(weight(row * cols + j) * bf16_value(x[j]));
      return sum.expected(one.data == "integers");
    };
    call.output<Bf16>("y", {rows}, reference).most_compared = affordable_outputs(rows, 4 * cols);
    call.scalar<int>("rows", rows);
    call.scalar<int>("cols", cols);
    return call;
  };
  return {
      .name = type + "_gemv",
      .statement = "Set y to the weights (rows x cols) times x, adding in fp32. " + rule,
      .signature = "void solve(" + arrays +
                   ", const __nv_bfloat16* x, __nv_bfloat16* y, int rows, int cols)",
      .dimensions = {"rows", "cols"},
      .make = make,
      .cost =
          [bits](const Shape& size) {
            const auto rows = double(size[0]), cols = double(size[1]);
            return Cost{rows * cols * bits / 8 + 2 * (rows + cols), 2 * rows * cols};
          },
      .cases = cases({{1, 128}, {7, 384}, {17, 1152}, {65, 256}, {3, 4224}}),
      .large_cases = cases({{47, 8320}}, "integers"),
      .cpu_size = {32, 4096},
      .gpu_size = {14'336, 4096},
  };
}

const ProblemRegistration kBf16Gemv(gemv_problem("bf16", "const __nv_bfloat16* weights",
                                                 "cols is a multiple of 8.", 16, gemv_bf16));
const ProblemRegistration kInt8Gemv(gemv_problem(
    "int8", "const int8_t* weights, const __nv_bfloat16* scales",
    "A weight is its code times its row's scale. cols is a multiple of 16.", 8, gemv_int8));
const ProblemRegistration kInt4Gemv(gemv_problem(
    "int4", "const uint32_t* weights, const __nv_bfloat16* scales",
    "A word holds eight codes, the first in its low four bits. A weight is (code - 8) times the "
    "scale of its group of 128, and cols is a multiple of that.",
    4 + 16.0 / 128, gemv_int4));

}  // namespace
}  // namespace lab
