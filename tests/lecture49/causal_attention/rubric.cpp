#include "grading/rubric.hpp"

#include "problems/attention.hpp"

using namespace lab;
using namespace lab::rubric;

namespace {

Call make_causal(const Case& one, Random& random) {
  const int64_t heads = one.shape[0], tokens = one.shape[1], d = one.shape[2];
  AttentionData data = attention_data(heads, tokens, tokens, d, one.data, random);
  Call call;
  const auto q = call.input("q", std::move(data.q));
  const auto k = call.input("k", std::move(data.k));
  const auto v = call.input("v", std::move(data.v));
  const AttentionRows rows = remembered_rows(heads * tokens, [=](size_t row) {
    const size_t first = row / tokens * tokens * d;
    return attend_in_fp64(&q[row * d], &k[first], &v[first], int64_t(row) % tokens + 1, d);
  });
  call.output<float>("out", one.shape, [=](size_t i) { return rows(i / d).out[i % d]; });
  call.output<float>("lse", {heads, tokens}, [=](size_t row) { return rows(row).lse; });
  call.scalar<int>("heads", heads);
  call.scalar<int>("tokens", tokens);
  call.scalar<int>("d", d);
  return call;
}

const Problem kCausal{
    .name = "causal_attention",
    .signature =
        "void solve(const float* q, const float* k, const float* v, float* out, "
        "float* lse, int heads, int tokens, int d)",
    .dimensions = {"heads", "tokens", "d"},
    .make = make_causal,
    .gpu_size = {24, 256, 64},
};

}  // namespace

TEST_CASE("is right at any size" * points(4)) {
  expect_right(kCausal,
               cases({{1, 1, 1}, {1, 2, 32}, {3, 7, 5}, {1, 35, 7}, {2, 3, 65}, {1, 4, 128}}));
  expect_right_when_large(kCausal, cases({{1, 1030, 2}}));
}

TEST_CASE("is right on scores far from zero" * points(2)) {
  expect_right(kCausal, cases({{1, 7, 8}}, "scores above 200") +
                            cases({{1, 7, 8}}, "scores below -200") +
                            cases({{1, 34, 4}}, "scores far apart"));
  expect_any_size(kCausal, {.large = {1100, 2, 2}, .huge = {66'000, 1, 1}});
}

TEST_CASE("is free of races and bad accesses" * points(2)) { expect_no_findings(); }

TEST_CASE("stores no scores" * points(2)) {
  expect_at_most(measure(kCausal, {{1, 48, 16}}), &Counters::global_store_sectors, 200,
                 "Keep the softmax online, and let neighbouring lanes store neighbouring columns.");
}
