// GELU in its tanh form: a handful of operations for each element, and so limited by memory.
#include <numbers>

#include "check/problem.hpp"

namespace lab {
namespace {

Call make_gelu(const Case& one, Random& random) {
  const int64_t n = one.shape[0];
  const float reach = one.data == "far from zero" ? 200 : 4;
  Call call;
  const auto in = call.input("in", random.uniform(n, -reach, reach));
  call.output<float>("out", {n}, [=](size_t i) {
    const double x = in[i];
    const double inner = std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x);
    // For negative x, 1 + tanh cancels, so the error goes with x and not with the result.
    return within_roundings(0.5 * x * (1 + std::tanh(inner)), 8, std::abs(x));
  });
  call.scalar<size_t>("n", n);
  return call;
}

const ProblemRegistration kGelu({
    .name = "gelu",
    .statement = "Set out[i] to 0.5 x (1 + tanh(sqrt(2 / pi) (x + 0.044715 x^3))), for x = in[i].",
    .signature = "void solve(const float* in, float* out, size_t n)",
    .dimensions = {"n"},
    .make = make_gelu,
    .cost = [](const Shape& n) { return Cost{8.0 * double(n[0])}; },
    .cases = cases({{1}, {2}, {4}, {7}, {65}, {255}, {257}, {1023}, {1024}, {1025}, {8195}}) +
             cases({{1001}}, "far from zero"),
    .large_cases = cases({{1'000'003}}),
    .cpu_size = {1 << 14},
    .gpu_size = {1 << 26},
    .vendor = Vendor{"Thrust", "gelu_thrust.cu"},
});

}  // namespace
}  // namespace lab
