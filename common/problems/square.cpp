// The square of each element of a matrix.
#include "check/problem.hpp"

namespace lab {
namespace {

Call make_square(const Case& one, Random& random) {
  const int64_t rows = one.shape[0], cols = one.shape[1];
  Call call;
  const auto in = call.input("in", random.uniform(rows * cols, -4, 4));
  call.output<float>("out", {rows, cols},
                     [=](size_t i) { return within_roundings(double(in[i]) * in[i], 1); });
  call.scalar<int>("rows", rows);
  call.scalar<int>("cols", cols);
  return call;
}

Cost square_cost(const Shape& size) {
  const double n = double(size[0]) * double(size[1]);
  return {8 * n, n};
}

const ProblemRegistration kSquareProblem({
    .name = "square",
    .statement = "Set each element of the rows x cols matrix `out` to the square of that of `in`.",
    .signature = "void solve(const float* in, float* out, int rows, int cols)",
    .dimensions = {"rows", "cols"},
    .make = make_square,
    .cost = square_cost,
    .cases =
        cases({{1, 1}, {1, 2}, {7, 1}, {1, 65}, {15, 17}, {17, 15}, {32, 32}, {25, 41}, {67, 258}}),
    .large_cases = cases({{1031, 2053}}),
    .cpu_size = {250, 260},
    .gpu_size = {8000, 8100},
    .vendor = Vendor{"Thrust", "square_thrust.cu"},
});

}  // namespace
}  // namespace lab
