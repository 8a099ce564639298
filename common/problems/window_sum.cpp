// The sum of each element and its 16 neighbours on either side.
#include <algorithm>

#include "check/problem.hpp"

namespace lab {
namespace {

constexpr size_t kWindowSumRadius = 16;

Call make_window_sum(const Case& one, Random& random) {
  const int64_t n = one.shape[0];
  Call call;
  const auto in = call.input("in", random.uniform(n));
  call.output<float>("out", {n}, [=](size_t i) {
    const size_t end = std::min(i + kWindowSumRadius + 1, in.size());
    Sum sum;
    for (size_t j = i - std::min(i, kWindowSumRadius); j < end; ++j) sum.add(in[j]);
    return sum.expected();
  });
  call.scalar<size_t>("n", n);
  return call;
}

const ProblemRegistration kWindowSum({
    .name = "window_sum",
    .statement = "Set out[i] to in[i - 16] + ... + in[i + 16], leaving out what lies past either "
                 "end of the n floats.",
    .signature = "void solve(const float* in, float* out, size_t n)",
    .dimensions = {"n"},
    .make = make_window_sum,
    .cost =
        [](const Shape& n) {
          return Cost{8 * double(n[0]), 2 * kWindowSumRadius * double(n[0])};
        },
    .cases = cases({{1}, {7}, {17}, {65}, {255}, {256}, {257}, {273}, {1031}}),
    .large_cases = cases({{300'007}}),
    .cpu_size = {1 << 13},
    .gpu_size = {1 << 25},
});

}  // namespace
}  // namespace lab
