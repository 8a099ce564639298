// A linear layer with int8 weights, whose activations are quantised as they arrive.
#include "problems/bf16_products.hpp"

namespace lab {
namespace {

// Tokens of very different sizes, and one of all zeros, which has no largest value to divide by.
std::vector<float> int8_matmul_tokens(Random& random, int64_t m, int64_t k) {
  std::vector<float> x = random.uniform(m * k);
  const std::vector<float> sizes = random.uniform(m, -4, 4);
  for (int64_t row = 0; row < m; ++row) {
    const float size = row == 2 ? 0 : std::exp(sizes[row]);
    for (int64_t j = 0; j < k; ++j) x[row * k + j] *= size;
  }
  return x;
}

Call make_int8_matmul(const Case& one, Random& random) {
  const int64_t m = one.shape[0], k = one.shape[1], n = one.shape[2];
  require_multiple_of(4, "k", k, "dp4a takes four codes at a time");
  constexpr int64_t kLongestSum = (int64_t{1} << 31) / (int64_t{127} * 128);
  if (k > kLongestSum) {
    throw UsageError("k may be at most " + std::to_string(kLongestSum) + ", or int32 may overflow");
  }
  const std::vector<unsigned char> bytes = random.bytes(n * k);
  Call call;
  const auto x = call.input("x", int8_matmul_tokens(random, m, k));
  const auto w = call.input("w", std::vector<int8_t>(bytes.begin(), bytes.end()));
  const auto w_scales = call.input("w_scales", random.uniform(n, 0.001F, 0.01F));
  // The codes are defined by fp32 operations that round the same everywhere, and their sum is
  // exact.
  const auto reference = [=](size_t i) {
    const auto token = x.subspan(i / n * k, k);
    float largest = 0;
    for (const float value : token) largest = std::max(largest, std::abs(value));
    const float scale = largest / 127;
    double sum = 0;
    for (int64_t j = 0; j < k && scale > 0; ++j) {
      sum += double(std::rint(token[j] / scale)) * w[i % n * k + j];
    }
    return within_roundings(sum * scale * w_scales[i % n], 4);
  };
  call.output<float>("y", {m, n}, reference).most_compared = affordable_outputs(m * n, 4 * k);
  for (const auto& [name, size] : {std::pair{"m", m}, {"k", k}, {"n", n}})
    call.scalar<int>(name, size);
  return call;
}

const ProblemRegistration kInt8Matmul({
    .name = "int8_matmul",
    .statement =
        "Quantise each row of x (m x k): its scale is its largest magnitude / 127, and a "
        "code is rintf(value / scale), or 0 in a row of zeros. Set y (m x n) to those codes "
        "times the transpose of w (n x k), times both scales. k is a multiple of 4.",
    .signature = "void solve(const float* x, const int8_t* w, const float* w_scales, float* y, "
                 "int m, int k, int n)",
    .dimensions = {"m", "k", "n"},
    .make = make_int8_matmul,
    .cost =
        [](const Shape& size) {
          const auto m = double(size[0]), k = double(size[1]), n = double(size[2]);
          return Cost{4 * m * (k + n) + n * (k + 4), 2 * m * k * n};
        },
    .cases = cases({{1, 4, 1}, {7, 68, 3}, {65, 12, 17}, {5, 132, 65}}),
    .large_cases = cases({{130, 260, 67}}),
    .cpu_size = {64, 128, 64},
    .gpu_size = {4096, 512, 4096},
});

}  // namespace
}  // namespace lab
