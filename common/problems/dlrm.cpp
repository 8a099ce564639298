// The forward pass of a small DLRM, a recommender: two MLPs round 26 embedding tables.
#include "check/problem.hpp"

namespace lab {
namespace {

namespace dlrm {

constexpr int64_t kDense = 13, kTables = 26, kWidth = 16, kHidden = 64;
constexpr int64_t kPairs = (kTables + 1) * kTables / 2, kFeatures = kWidth + kPairs;
constexpr int64_t kParameters = kHidden * (kDense + kWidth + kFeatures + 1);

using Vector = std::vector<Expected>;

Vector exact_vector(std::span<const float> values) {
  Vector vector;
  for (const float value : values) vector.push_back(exactly(value));
  return vector;
}

// The errors that the operands bring are independent, so they add in squares.
Expected dot(const Vector& a, const Vector& b) {
  Sum sum;
  double inherited = 0;
  for (size_t k = 0; k < a.size(); ++k) {
    sum.add(a[k].value * b[k].value);
    const double error = a[k].bound * std::abs(b[k].value) + b[k].bound * std::abs(a[k].value);
    inherited += error * error;
  }
  return {sum.total(), sum.expected().bound + std::sqrt(inherited)};
}

Vector relu_layer(const Vector& in, std::span<const float> weights) {
  Vector out;
  for (size_t at = 0; at < weights.size(); at += in.size()) {
    Expected& neuron = out.emplace_back(dot(in, exact_vector(weights.subspan(at, in.size()))));
    neuron.value = std::fmax(neuron.value, 0);
  }
  return out;
}

Call make(const Case& one, Random& random) {
  const int64_t batch = one.shape[0], rows = one.shape[1];
  std::vector<int> chosen(batch * kTables);
  for (int& id : chosen) id = int(random.below(rows));
  chosen.front() = 0;
  chosen.back() = int(rows - 1);

  Call call;
  const auto layer = [&](const char* name, int64_t inputs, int64_t outputs) {
    return call.input(name,
                      random.normal(inputs * outputs, 0, float(1 / std::sqrt(double(inputs)))));
  };
  const auto dense = call.input("dense", random.normal(batch * kDense));
  const auto ids = call.input("ids", std::move(chosen));
  const auto tables = call.input("tables", random.uniform(kTables * rows * kWidth));
  const auto w1 = layer("w1", kDense, kHidden), w2 = layer("w2", kHidden, kWidth);
  const auto w3 = layer("w3", kFeatures, kHidden), w4 = layer("w4", kHidden, 1);

  Argument& out = call.output<float>("out", {batch}, [=](size_t sample) {
    Vector features =
        relu_layer(relu_layer(exact_vector(dense.subspan(sample * kDense, kDense)), w1), w2);
    std::vector<Vector> vectors{features};
    for (int64_t t = 0; t < kTables; ++t) {
      const Vector next =
          exact_vector(tables.subspan((t * rows + ids[sample * kTables + t]) * kWidth, kWidth));
      for (const Vector& earlier : vectors) features.push_back(dot(next, earlier));
      vectors.push_back(next);
    }
    const Expected score = dot(relu_layer(features, w3), exact_vector(w4));
    const double chance = 1 / (1 + std::exp(-score.value));
    return Expected{chance, chance * ((1 - chance) * score.bound + 8 * kFloatRoundoff)};
  });
  out.most_compared = 300;
  call.scalar<int>("batch", batch);
  call.scalar<int>("rows", rows);
  return call;
}

Cost cost(const Shape& size) {
  const auto batch = double(size[0]), rows = double(size[1]);
  return {4 * (batch * (kDense + kTables + 1) + kTables * rows * kWidth + kParameters),
          2 * batch * (kParameters + kPairs * kWidth)};
}

}  // namespace dlrm

const ProblemRegistration kDlrm({
    .name = "dlrm",
    .statement =
        "For each sample, take its 13 `dense` values through 13 -> 64 -> 16 (w1, w2), and row "
        "ids[sample][t] of each of the 26 tables (rows x 16). Follow the first of these 27 vectors "
        "with the dot products of the pairs (1, 0), (2, 0), (2, 1), ..., and take those 367 "
        "through "
        "367 -> 64 -> 1 (w3, w4). Weights are [out][in], with no bias; a sigmoid follows the last "
        "layer and a ReLU the others.",
    .signature = "void solve(const float* dense, const int* ids, const float* tables, "
                 "const float* w1, const float* w2, const float* w3, const float* w4, float* out, "
                 "int batch, int rows)",
    .dimensions = {"batch", "rows"},
    .make = dlrm::make,
    .cost = dlrm::cost,
    .cases = cases({{1, 1}, {7, 33}}),
    .large_cases = cases({{65, 7}, {259, 1001}}),
    .cpu_size = {32, 100},
    .gpu_size = {16'384, 20'000},
});

}  // namespace
}  // namespace lab
