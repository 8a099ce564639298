// Thirty years of compound interest on two kinds of account, which alternate.
#include "check/problem.hpp"

namespace lab {
namespace {

constexpr int kInterestMonths = 360;

Call make_interest(const Case& one, Random& random) {
  const int64_t n = one.shape[0];
  Call call;
  const auto growth = call.input("growth", random.uniform(n, 1.001F, 1.01F));
  call.output<float>("balance", {n}, [=](size_t i) {
    const double factor = growth[i], lump = std::pow(factor, kInterestMonths);
    // Every term is positive, so each rounding adds at most one roundoff to the relative error.
    return i % 2 == 0 ? within_roundings(lump, kInterestMonths)
                      : within_roundings((lump - 1) / (factor - 1), 2 * kInterestMonths);
  });
  call.scalar<size_t>("n", n);
  return call;
}

const ProblemRegistration kInterest({
    .name = "interest",
    .statement = "Each month for 360 months, account i is multiplied by growth[i]. An even account "
                 "starts at 1. An odd one starts at 0, and gains 1 after each multiplication. Set "
                 "balance[i] to what it ends with.",
    .signature = "void solve(const float* growth, float* balance, size_t n)",
    .dimensions = {"n"},
    .make = make_interest,
    .cost =
        [](const Shape& n) {
          return Cost{8 * double(n[0]), 1.5 * kInterestMonths * double(n[0])};
        },
    .cases = cases({{1}, {2}, {7}, {65}, {255}, {257}, {1025}}),
    .large_cases = cases({{70'001}}),
    .cpu_size = {1 << 11},
    .gpu_size = {1 << 24},
});

}  // namespace
}  // namespace lab
