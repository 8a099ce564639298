// The sum of every rank's array, delivered to every rank.
#include "check/problem.hpp"
#include "problems/rank_count.hpp"

namespace lab {
namespace {

Call make_all_reduce(const Case& one, Random& random) {
  const int64_t ranks = one.shape[0], n = one.shape[1];
  const bool exact = one.data == "integers";
  Call call;
  const auto in = call.input("in", exact ? random.integers(ranks * n) : random.uniform(ranks * n));
  call.output<float>("out", {ranks, n}, [=](size_t i) {
    Sum sum;
    for (int64_t rank = 0; rank < ranks; ++rank) sum.add(in[rank * n + i % n]);
    return exact ? exactly(sum.total()) : sum.expected();
  });
  call.scalar<int>("ranks", checked_rank_count(ranks));
  call.scalar<size_t>("n", n);
  return call;
}

const ProblemRegistration kAllReduce({
    .name = "all_reduce",
    .statement =
        "Row r of `in` (ranks x n) is rank r's array. Set every row of `out` to the sum of "
        "all the rows, on 1 to 8 ranks.",
    .signature = "void solve(const float* in, float* out, int ranks, size_t n)",
    .dimensions = {"ranks", "n"},
    .make = make_all_reduce,
    .cost =
        [](const Shape& size) { return Cost{8.0 * checked_rank_count(size[0]) * double(size[1])}; },
    .cases = cases({{1, 1}, {8, 1}, {2, 7}, {3, 65}, {4, 3}, {5, 257}, {6, 64}, {7, 100}}) +
             cases({{1, 300}, {8, 2051}}, "integers"),
    .large_cases = cases({{3, 100'003}}, "integers"),
    .cpu_size = {8, 4096},
    .gpu_size = {4, 1 << 22},
});

}  // namespace
}  // namespace lab
