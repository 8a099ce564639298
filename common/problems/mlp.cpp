// Three small layers, 48 -> 64 -> 40 -> 24, with no bias and a ReLU after the first two.
#include <array>

#include "check/problem.hpp"
#include "platform/parallel.hpp"

namespace lab {
namespace {

constexpr std::array<int64_t, 4> kWidths{48, 64, 40, 24};
constexpr int64_t kWeights = 48 * 64 + 64 * 40 + 40 * 24;

using Layer = std::array<Expected, 64>;

// The errors that the inputs bring are independent, so they add in squares.
Layer apply(const Layer& in, std::span<const float> weights, size_t layer) {
  Layer out;
  for (int64_t j = 0; j < kWidths[layer + 1]; ++j) {
    Sum sum;
    double inherited = 0;
    for (int64_t k = 0; k < kWidths[layer]; ++k) {
      const double weight = weights[j * kWidths[layer] + k];
      sum.add(in[k].value * weight);
      inherited += in[k].bound * in[k].bound * weight * weight;
    }
    out[j] = {layer < 2 ? std::fmax(sum.total(), 0) : sum.total(),
              sum.expected().bound + std::sqrt(inherited)};
  }
  return out;
}

Call make_mlp(const Case& one, Random& random) {
  const int64_t batch = one.shape[0];
  Call call;
  const auto x = call.input("x", random.normal(batch * kWidths[0]));
  std::array<std::span<const float>, 3> weights;
  for (size_t layer = 0; layer < 3; ++layer) {
    const auto scale = float(std::sqrt(2.0 / double(kWidths[layer])));
    weights[layer] = call.input("w" + std::to_string(layer + 1),
                                random.normal(kWidths[layer] * kWidths[layer + 1], 0, scale));
  }

  auto expected = std::make_shared<std::vector<Expected>>(batch * kWidths[3]);
  parallel_for(batch, [&](size_t sample) {
    Layer values;
    for (int64_t k = 0; k < kWidths[0]; ++k) values[k] = exactly(x[sample * kWidths[0] + k]);
    for (size_t layer = 0; layer < 3; ++layer) values = apply(values, weights[layer], layer);
    std::copy_n(values.begin(), kWidths[3], &(*expected)[sample * kWidths[3]]);
  });
  call.output<float>("out", {batch, kWidths[3]}, [expected](size_t i) { return (*expected)[i]; });
  call.scalar<int>("batch", batch);
  return call;
}

const ProblemRegistration kMlp({
    .name = "mlp",
    .statement =
        "Run each row of x (batch x 48) through three layers, 48 -> 64 -> 40 -> 24, with no "
        "bias and a ReLU after the first two. Weights are stored [out][in], as nn.Linear does.",
    .signature = "void solve(const float* x, const float* w1, const float* w2, const float* w3, "
                 "float* out, int batch)",
    .dimensions = {"batch"},
    .make = make_mlp,
    .cost =
        [](const Shape& size) {
          const auto batch = double(size[0]);
          return Cost{4 * (batch * (48 + 24) + kWeights), 2 * batch * kWeights};
        },
    .cases = cases({{1}, {7}, {16}, {65}, {257}}),
    .large_cases = cases({{4099}}),
    .cpu_size = {16},
    .gpu_size = {1 << 18},
    .baseline = "mlp.cu",
});

}  // namespace
}  // namespace lab
