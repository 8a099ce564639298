// One vector added to every row of a matrix.
#include "check/problem.hpp"

namespace lab {
namespace {

Call make_add_bias(const Case& one, Random& random) {
  const int64_t rows = one.shape[0], cols = one.shape[1];
  Call call;
  const auto in = call.input("in", random.uniform(rows * cols));
  const auto bias = call.input("bias", random.uniform(cols));
  call.output<float>("out", {rows, cols},
                     [=](size_t i) { return within_roundings(double(in[i]) + bias[i % cols], 1); });
  call.scalar<int>("rows", rows);
  call.scalar<int>("cols", cols);
  return call;
}

const ProblemRegistration kAddBias({
    .name = "add_bias",
    .statement = "Set out[r][c] to in[r][c] + bias[c]. The matrices are rows x cols.",
    .signature = "void solve(const float* in, const float* bias, float* out, int rows, int cols)",
    .dimensions = {"rows", "cols"},
    .make = make_add_bias,
    .cost =
        [](const Shape& size) {
          const auto rows = double(size[0]), cols = double(size[1]);
          return Cost{8 * rows * cols + 4 * cols, rows * cols};
        },
    .cases = cases({{1, 1}, {1, 7}, {7, 1}, {31, 33}, {65, 9}, {32, 64}, {129, 67}}),
    .large_cases = cases({{701, 523}}),
    .cpu_size = {128, 256},
    .gpu_size = {4096, 8192},
});

}  // namespace
}  // namespace lab
