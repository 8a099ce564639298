// A copy of an array: the least that a kernel can do.
#include "check/problem.hpp"

namespace lab {
namespace {

Call make_plain_copy(const Case& one, Random& random) {
  const int64_t n = one.shape[0];
  Call call;
  const auto in = call.input("in", random.uniform(n));
  call.output<float>("out", {n}, [=](size_t i) { return exactly(in[i]); });
  call.scalar<size_t>("n", n);
  return call;
}

const ProblemRegistration kPlainCopy({
    .name = "copy",
    .statement = "Copy the n floats of `in` to `out`.",
    .signature = "void solve(const float* in, float* out, size_t n)",
    .dimensions = {"n"},
    .make = make_plain_copy,
    .cost = [](const Shape& size) { return Cost{8 * double(size[0])}; },
    .cases = cases({{1}, {7}, {65}, {257}, {1023}, {1024}, {1025}, {9001}}),
    .large_cases = cases({{1'000'003}}),
    .cpu_size = {1 << 16},
    .gpu_size = {1 << 25},
    .baseline = "copy.cu",
});

}  // namespace
}  // namespace lab
