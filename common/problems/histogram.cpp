// How often each of the 256 values occurs among n bytes.
#include <algorithm>

#include "check/problem.hpp"

namespace lab {
namespace {

Call make_histogram(const Case& one, Random& random) {
  const int64_t n = one.shape[0];
  std::vector<unsigned char> values = random.bytes(n);
  if (one.data == "all alike") std::fill(values.begin() + 1, values.end(), values.front());
  std::vector<size_t> counts(256);
  for (const unsigned char value : values) ++counts[value];
  Call call;
  call.input("in", std::move(values));
  call.output<unsigned>("counts", {256}, [=](size_t bin) { return exactly(double(counts[bin])); });
  call.scalar<int>("n", n);
  return call;
}

const ProblemRegistration kHistogram({
    .name = "histogram",
    .statement = "For each v below 256, set counts[v] to how many of the n bytes at `in` equal v.",
    .signature = "void solve(const unsigned char* in, unsigned* counts, int n)",
    .dimensions = {"n"},
    .make = make_histogram,
    .cost = [](const Shape& n) { return Cost{double(n[0]) + 256 * 4}; },
    .cases = cases({{1}, {7}, {65}, {255}, {257}, {16'383}, {16'385}}) +
             cases({{70'001}}, "all alike"),
    .large_cases = cases({{1'000'003}}),
    .cpu_size = {1 << 16},
    .gpu_size = {1 << 26},
    .vendor = Vendor{"CUB", "histogram_cub.cu"},
});

}  // namespace
}  // namespace lab
