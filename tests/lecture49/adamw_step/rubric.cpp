#include "grading/rubric.hpp"
#include "gpt2/layout.hpp"

using namespace lab;
using namespace lab::rubric;

namespace {

constexpr float kRate = 0.01F;

struct After {
  Expected parameter, mean, square;
};

After adamw(double parameter, double gradient, double mean, double square, double decay,
            double step) {
  constexpr double kBeta1 = gpt2::kBeta1, kBeta2 = gpt2::kBeta2;
  // 1 - beta is 20 times less exact than beta, as a share of itself.
  constexpr double kRoundings = 64;
  const double mean_size = std::abs(mean) + std::abs(gradient);
  mean = kBeta1 * mean + (1 - kBeta1) * gradient;
  square = kBeta2 * square + (1 - kBeta2) * gradient * gradient;
  const double gain = kRate / (1 - std::pow(kBeta1, step)) /
                      (std::sqrt(square / (1 - std::pow(kBeta2, step))) + gpt2::kEpsilon);
  return {within_roundings(parameter * (1 - kRate * decay) - gain * mean, kRoundings,
                           std::abs(parameter) + gain * mean_size),
          within_roundings(mean, kRoundings, mean_size), within_roundings(square, kRoundings)};
}

Call make_step(const Case& one, Random& random) {
  const int64_t n = one.shape[0], step = one.shape[1];
  const float decay = one.data == "no decay" ? 0 : gpt2::kWeightDecay, begun = step == 1 ? 0 : 1;
  std::vector<float> parameters = random.uniform(n), gradients = random.uniform(n, -0.1F, 0.1F),
                     means = random.uniform(n, -0.01F * begun, 0.01F * begun),
                     squares = random.uniform(n, 1e-6F * begun, 1e-4F * begun);
  // Some elements have seen almost no gradient, or none: there epsilon matters.
  for (int64_t i = 5; i < n; i += 13) {
    const float tiny = i % 2 == 0 ? 0 : 1e-7F;
    gradients[i] *= tiny, means[i] *= tiny, squares[i] *= tiny * tiny;
  }
  // A moved vector keeps its memory, which the call then owns.
  const auto after = [=, p = parameters.data(), g = gradients.data(), m = means.data(),
                      v = squares.data()](Expected After::*part) {
    return [=](size_t i) { return adamw(p[i], g[i], m[i], v[i], decay, double(step)).*part; };
  };
  Call call;
  call.in_out("parameters", {n}, std::move(parameters), after(&After::parameter));
  call.input("gradients", std::move(gradients));
  call.in_out("means", {n}, std::move(means), after(&After::mean));
  call.in_out("squares", {n}, std::move(squares), after(&After::square));
  call.scalar<size_t>("n", n);
  call.scalar<float>("rate", kRate);
  call.scalar<float>("decay", decay);
  call.scalar<int>("step", step);
  return call;
}

const Problem kStep{
    .name = "adamw_step",
    .signature =
        "void solve(float* parameters, const float* gradients, float* means, "
        "float* squares, size_t n, float rate, float decay, int step)",
    .dimensions = {"n", "step"},
    .make = make_step,
    .gpu_size = {1 << 24, 3},
};

}  // namespace

TEST_CASE("is right in the first steps" * points(4)) {
  expect_right(kStep, cases({{1, 1}, {65, 2}, {300, 7}}, "no decay"));
}

TEST_CASE("is right with weight decay" * points(4)) {
  expect_right(kStep, cases({{7, 1000}, {257, 1}}));
  expect_any_size(kStep, {.large = {300'007, 5}, .huge = {17'000'000, 5}});
}

TEST_CASE("is free of races and bad accesses" * points(2)) { expect_no_findings(); }
