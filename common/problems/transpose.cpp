// A matrix with its rows and columns exchanged.
#include "check/problem.hpp"

namespace lab {
namespace {

Call make_transpose(const Case& one, Random& random) {
  const int64_t rows = one.shape[0], cols = one.shape[1];
  Call call;
  const auto in = call.input("in", random.uniform(rows * cols));
  call.output<float>("out", {cols, rows},
                     [=](size_t i) { return exactly(in[i % rows * cols + i / rows]); });
  call.scalar<int>("rows", rows);
  call.scalar<int>("cols", cols);
  return call;
}

const ProblemRegistration kTranspose({
    .name = "transpose",
    .statement = "Set out (cols x rows) to the transpose of in (rows x cols).",
    .signature = "void solve(const float* in, float* out, int rows, int cols)",
    .dimensions = {"rows", "cols"},
    .make = make_transpose,
    .cost = [](const Shape& size) { return Cost{8 * double(size[0]) * double(size[1])}; },
    // Neither, one or both of the sides are multiples of 4, which decides whether float4 fits.
    .cases = cases({{1, 1}, {1, 7}, {7, 1}, {4, 8}, {31, 33}, {65, 63}}) +
             cases({{64, 66}, {66, 64}, {60, 68}, {64, 128}, {132, 72}, {129, 131}}),
    .large_cases = cases({{1028, 516}, {515, 1031}, {20'001, 3}, {4, 20'004}}),
    .cpu_size = {128, 256},
    .gpu_size = {4096, 8192},
    .vendor = Vendor{"cuBLAS", "transpose_cublas.cu"},
});

}  // namespace
}  // namespace lab
