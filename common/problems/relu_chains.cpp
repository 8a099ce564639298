// Two short chains of elementwise operations that end in a ReLU.
#include "check/problem.hpp"

namespace lab {
namespace {

Expected relu_of_sum(double a, double b) {
  return {std::fmax(a + b, 0), 2 * kFloatRoundoff * (std::abs(a) + std::abs(b))};
}

Call make_bias_relu(const Case& one, Random& random) {
  const int64_t rows = one.shape[0], cols = one.shape[1];
  Call call;
  const auto x = call.input("x", random.uniform(rows * cols));
  const auto bias = call.input("bias", random.uniform(cols));
  call.output<float>("out", {rows, cols},
                     [=](size_t i) { return relu_of_sum(x[i], bias[i % cols]); });
  call.scalar<int>("rows", rows);
  call.scalar<int>("cols", cols);
  return call;
}

Call make_scaled_add(const Case& one, Random& random) {
  const int64_t n = one.shape[0];
  const double scale = random.uniform(1, 0.25F, 0.75F)[0];
  Call call;
  const auto x = call.input("x", random.uniform(n));
  const auto y = call.input("y", random.uniform(n));
  call.output<float>("out", {n}, [=](size_t i) { return relu_of_sum(x[i], scale * y[i]); });
  call.scalar<float>("scale", scale);
  call.scalar<size_t>("n", n);
  return call;
}

const ProblemRegistration kBiasRelu({
    .name = "bias_relu",
    .statement = "Add `bias` to each row of x, and replace what is negative with 0.",
    .signature = "void solve(const float* x, const float* bias, float* out, int rows, int cols)",
    .dimensions = {"rows", "cols"},
    .make = make_bias_relu,
    .cost = [](const Shape& size) { return Cost{4 * (2 * double(size[0]) + 1) * double(size[1])}; },
    .cases = cases({{1, 1}, {3, 7}, {65, 5}, {9, 257}}),
    .large_cases = cases({{301, 1031}}),
    .cpu_size = {64, 256},
    .gpu_size = {4096, 4096},
});

const ProblemRegistration kScaledAdd({
    .name = "scaled_add",
    .statement = "Set out[i] to x[i] + scale * y[i], or to 0 where that is negative.",
    .signature = "void solve(const float* x, const float* y, float* out, float scale, size_t n)",
    .dimensions = {"n"},
    .make = make_scaled_add,
    .cost = [](const Shape& size) { return Cost{12 * double(size[0])}; },
    .cases = cases({{1}, {7}, {65}, {255}, {257}, {5003}}),
    .large_cases = cases({{300'007}}),
    .cpu_size = {1 << 14},
    .gpu_size = {1 << 24},
});

}  // namespace
}  // namespace lab
