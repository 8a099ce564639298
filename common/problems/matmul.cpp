// A matrix product in the shape of a small network's first layer: 50,000 images of 784 pixels,
// times the weights of 10 digits.
#include "problems/matrices.hpp"

namespace lab {

Sum dot_product(const float* a, size_t a_step, const float* b, size_t b_step, size_t length) {
  Sum sum;
  for (size_t i = 0; i < length; ++i) sum.add(double(a[i * a_step]) * b[i * b_step]);
  return sum;
}

namespace {

Call make_matmul(const Case& one, Random& random) {
  const int64_t m = one.shape[0], k = one.shape[1], n = one.shape[2];
  const bool exact = one.data == "integers";
  const auto values = [&](size_t count) {
    return exact ? random.integers(count) : random.uniform(count);
  };
  Call call;
  const auto a = call.input("a", values(m * k));
  const auto b = call.input("b", values(k * n));
  Argument& c = call.output<float>("c", {m, n}, [=](size_t i) {
    const Sum sum = dot_product(&a[i / n * k], 1, &b[i % n], n, k);
    return exact ? exactly(sum.total()) : sum.expected();
  });
  constexpr int64_t kAffordableProducts = int64_t{1} << 29;
  c.most_compared = kAffordableProducts / k + 1;
  call.scalar<int>("m", m);
  call.scalar<int>("k", k);
  call.scalar<int>("n", n);
  return call;
}

Problem first_layer() {
  Problem problem = matmul_problem();
  problem.name = "matmul";
  problem.cpu_size = {64, 784, 10};
  problem.gpu_size = {50'000, 784, 10};
  return problem;
}

const ProblemRegistration kMatmul(first_layer());

}  // namespace

Problem matmul_problem() {
  return {
      .name = "",
      .statement = "Set c (m x n) to a (m x k) times b (k x n).",
      .signature = "void solve(const float* a, const float* b, float* c, int m, int k, int n)",
      .dimensions = {"m", "k", "n"},
      .make = make_matmul,
      .cost =
          [](const Shape& size) {
            const auto m = double(size[0]), k = double(size[1]), n = double(size[2]);
            return Cost{4 * (m * k + k * n + m * n), 2 * m * k * n};
          },
      .cases =
          cases({{1, 1, 1}, {3, 7, 2}, {17, 15, 33}, {32, 16, 64}, {65, 33, 31}, {129, 9, 131}}),
      .large_cases = cases({{301, 259, 263}}, "integers"),
      .vendor = Vendor{"cuBLAS", "matmul_cublas.cu"},
  };
}

}  // namespace lab
