// The sum of n floats.
#include "check/problem.hpp"
#include "platform/parallel.hpp"

namespace lab {
namespace {

Call make_sum(const Case& one, Random& random) {
  const auto n = size_t(one.shape[0]);
  const bool exact = one.data == "integers";
  Call call;
  const auto in = call.input("in", exact ? random.integers(n) : random.uniform(n));

  std::vector<Sum> runs(n / kRunLength + 1);
  parallel_runs(n, [&](size_t begin, size_t end) {
    Sum run;
    for (size_t i = begin; i < end; ++i) run.add(in[i]);
    runs[begin / kRunLength] = run;
  });
  Sum sum;
  for (const Sum& run : runs) sum.add(run);

  call.output<float>("out", {1},
                     [=](size_t) { return exact ? exactly(sum.total()) : sum.expected(); });
  call.scalar<size_t>("n", n);
  return call;
}

const ProblemRegistration kSum({
    .name = "sum",
    .statement = "Set *out to the sum of the n floats at `in`.",
    .signature = "void solve(const float* in, float* out, size_t n)",
    .dimensions = {"n"},
    .make = make_sum,
    .cost =
        [](const Shape& n) {
          return Cost{4.0 * double(n[0]) + 4, double(n[0])};
        },
    .cases = cases({{1}, {2}, {7}, {65}, {255}, {257}, {1023}, {1025}, {2048}, {2049}, {4099}}) +
             cases({{8191}, {70'001}}, "integers"),
    .large_cases = cases({{5'000'011}}, "integers"),
    .cpu_size = {1 << 16},
    .gpu_size = {1 << 26},
    .exact_data = "integers",
    .vendor = Vendor{"CUB", "sum_cub.cu"},
});

}  // namespace
}  // namespace lab
