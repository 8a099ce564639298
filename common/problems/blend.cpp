// A weighted mean of two vectors.
#include "check/problem.hpp"

namespace lab {
namespace {

Call make_blend(const Case& one, Random& random) {
  const int64_t n = one.shape[0];
  const float weight = random.uniform(1, 0.1F, 0.4F)[0];
  Call call;
  const auto a = call.input("a", random.uniform(n));
  const auto b = call.input("b", random.uniform(n));
  call.output<float>("out", {n}, [=](size_t i) {
    return within_roundings(a[i] + weight * (double(b[i]) - a[i]), 4,
                            std::abs(a[i]) + std::abs(b[i]));
  });
  call.scalar<float>("weight", weight);
  call.scalar<size_t>("n", n);
  return call;
}

const ProblemRegistration kBlend({
    .name = "blend",
    .statement = "Set out[i] to a[i] + weight * (b[i] - a[i]) for each i below n.",
    .signature = "void solve(const float* a, const float* b, float* out, float weight, size_t n)",
    .dimensions = {"n"},
    .make = make_blend,
    .cost =
        [](const Shape& n) {
          return Cost{12 * double(n[0]), 3 * double(n[0])};
        },
    .cases = cases({{1}, {7}, {65}, {255}, {257}, {1025}, {20'011}}),
    .large_cases = cases({{1'000'003}}),
    .cpu_size = {1 << 15},
    .gpu_size = {1 << 24},
});

}  // namespace
}  // namespace lab
