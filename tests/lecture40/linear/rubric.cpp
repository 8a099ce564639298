#include "grading/rubric.hpp"
#include "problems/backward.hpp"
#include "problems/matrices.hpp"

using namespace lab;
using namespace lab::rubric;

namespace {

Call make_linear(const Case& one, Random& random) {
  const int64_t tokens = one.shape[0], inputs = one.shape[1], outputs = one.shape[2];
  const bool with_gelu = one.data.starts_with("GELU"), has_bias = !one.data.ends_with("no bias");
  Call call;
  const auto x = call.input("x", random.normal(tokens * inputs));
  const auto weights =
      call.input("weights", random.normal(outputs * inputs, 0, 1 / std::sqrt(float(inputs))));
  std::span<const float> bias;
  if (has_bias) {
    const float reach = one.data.ends_with("far from zero") ? 80 : 1;  // as in GPT-2
    bias = call.input("bias", random.uniform(outputs, -reach, reach));
  } else {
    call.scalar<NoArray>("bias", NoArray{});
  }
  call.output<float>("y", {tokens, outputs}, [=](size_t i) {
    Sum z = dot_product(&x[i / outputs * inputs], 1, &weights[i % outputs * inputs], 1, inputs);
    if (has_bias) z.add(bias[i % outputs]);
    if (!with_gelu) return z.expected();
    constexpr double kSteepest = 1.13;  // of GELU
    Expected y = within_roundings(gelu_in_fp64(z.total()), 8, std::abs(z.total()));
    y.bound += kSteepest * z.expected().bound;
    return y;
  });
  call.scalar<int>("tokens", tokens);
  call.scalar<int>("inputs", inputs);
  call.scalar<int>("outputs", outputs);
  call.scalar<uint8_t>("with_gelu", with_gelu ? 1 : 0);  // the one byte of a bool
  return call;
}

const Problem kLinear{
    .name = "linear",
    .signature =
        "void solve(const float* x, const float* weights, const float* bias, float* y, int tokens, "
        "int inputs, int outputs, bool with_gelu)",
    .dimensions = {"tokens", "inputs", "outputs"},
    .make = make_linear,
    .gpu_size = {4, 768, 50'257},
};

}  // namespace

TEST_CASE("is right at any size" * points(3)) {
  expect_right(kLinear, cases({{1, 1, 1}, {2, 7, 3}}) + cases({{9, 65, 33}, {1, 3072, 2}}, "GELU") +
                            cases({{3, 32, 7}}, "no bias") + cases({{4, 5, 2}}, "GELU, no bias") +
                            cases({{1, 3, 40}}, "GELU, far from zero"));
  expect_right_when_large(kLinear, cases({{2100, 3, 2}}));
  expect_any_size(kLinear, {.large = {1, 33, 1100}, .huge = {1, 7, 66'000}});
}

TEST_CASE("is free of races and bad accesses" * points(2)) { expect_no_findings(); }

TEST_CASE("takes one launch, and reads the weights along their rows" * points(3)) {
  const Counters counters = measure(kLinear, {{1, 256, 64}, "GELU"});
  expect_at_most(counters, &Counters::launches, 1, "Add the bias and apply GELU before the store.");
  expect_at_most(counters, &Counters::global_load_sectors, 4700,
                 "Let a warp share each output, with neighbouring lanes on neighbouring weights.");
}

TEST_CASE("shares each weight among four tokens" * points(2)) {
  expect_at_most(measure(kLinear, {{4, 256, 64}, "GELU"}), &Counters::global_load_sectors, 12'000,
                 "Keep a sum for each of four tokens, and load a weight once for them all.");
}
