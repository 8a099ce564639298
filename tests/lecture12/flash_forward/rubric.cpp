#include "grading/rubric.hpp"

#include "problems/attention.hpp"

using namespace lab;
using namespace lab::rubric;

namespace {

constexpr int64_t kD = 32;

Call make_grouped(const Case& one, Random& random) {
  const int64_t heads = one.shape[0], group = one.shape[1], tokens = one.shape[2];
  AttentionData data = attention_data(heads / group, group * tokens, tokens, kD, one.data, random);
  Call call;
  const auto q = call.input("q", std::move(data.q));
  const auto k = call.input("k", std::move(data.k));
  const auto v = call.input("v", std::move(data.v));
  const AttentionRows rows = remembered_rows(heads * tokens, [=](size_t row) {
    const size_t first = row / tokens / group * tokens * kD;
    return attend_in_fp64(&q[row * kD], &k[first], &v[first], tokens, kD);
  });
  call.output<float>("out", {heads, tokens, kD}, [=](size_t i) { return rows(i / kD).out[i % kD]; })
      .most_compared = affordable_comparisons(heads * tokens, tokens, kD);
  call.scalar<int>("heads", heads);
  call.scalar<int>("group", group);
  call.scalar<int>("tokens", tokens);
  return call;
}

const Problem kGrouped{
    .name = "grouped_attention",
    .signature =
        "void solve(const float* q, const float* k, const float* v, float* out, int heads, "
        "int group, int tokens)",
    .dimensions = {"heads", "group", "tokens"},
    .make = make_grouped,
    .gpu_size = {16, 4, 1024},
};

}  // namespace

TEST_CASE("is right with one head, and with groups of them" * points(3)) {
  expect_right(kGrouped, cases({{1, 1, 1}, {1, 1, 7}, {6, 3, 5}, {1, 1, 16}, {2, 1, 33}}));
}

TEST_CASE("is right on scores far from zero" * points(2)) {
  expect_right(kGrouped, cases({{1, 1, 7}}, "scores above 200") +
                             cases({{1, 1, 7}}, "scores below -200") +
                             cases({{1, 1, 17}}, "scores far apart"));
}

TEST_CASE("is free of races and bad accesses" * points(2)) { expect_no_findings(); }

TEST_CASE("stores no scores, and shares its tiles" * points(3)) {
  constexpr uint64_t kTokens = 64, kArray = kTokens * kD / 8;  // in sectors
  const Counters counters = measure(kGrouped, {{1, 1, kTokens}});
  expect_at_most(
      counters, &Counters::global_store_sectors, kArray * 3 / 2,
      "Only the output should be stored, once, with neighbouring lanes on neighbouring columns.");
  expect_at_most(counters, &Counters::global_load_sectors, kArray * 20,
                 "Load each tile of k and v once for the whole block, into shared memory.");
}
