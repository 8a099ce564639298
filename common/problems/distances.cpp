// The squared distance from each of m points in space to each of n others.
#include "check/problem.hpp"

namespace lab {
namespace {

Call make_distances(const Case& one, Random& random) {
  const int64_t m = one.shape[0], n = one.shape[1];
  Call call;
  const auto a = call.input("a", random.uniform(3 * m));
  const auto b = call.input("b", random.uniform(3 * n));
  call.output<float>("out", {m, n}, [=](size_t i) {
    double squares = 0;
    for (size_t axis = 0; axis < 3; ++axis) {
      const double difference = double(a[i / n * 3 + axis]) - b[i % n * 3 + axis];
      squares += difference * difference;
    }
    return within_roundings(squares, 6);
  });
  call.scalar<int>("m", m);
  call.scalar<int>("n", n);
  return call;
}

const ProblemRegistration kDistances({
    .name = "distances",
    .statement = "a holds m points and b holds n, each as x, y, z. Set out[i][j] to the squared "
                 "distance from point i of a to point j of b.",
    .signature = "void solve(const float* a, const float* b, float* out, int m, int n)",
    .dimensions = {"m", "n"},
    .make = make_distances,
    .cost =
        [](const Shape& size) {
          const auto m = double(size[0]), n = double(size[1]);
          return Cost{4 * m * n + 12 * (m + n), 8 * m * n};
        },
    .cases = cases({{1, 1}, {1, 7}, {7, 1}, {15, 257}, {17, 255}, {65, 65}}),
    .large_cases = cases({{523, 701}}),
    .cpu_size = {64, 256},
    .gpu_size = {8192, 8192},
});

}  // namespace
}  // namespace lab
