#include "grading/rubric.hpp"

#include "problems/attention.hpp"

using namespace lab;
using namespace lab::rubric;

namespace {

constexpr int64_t kD = 32;

Call make_padded(const Case& one, Random& random) {
  const int64_t batch = one.shape[0], tokens = one.shape[1];
  std::vector<int> drawn(batch);
  for (int b = 0; b < batch; ++b)
    drawn[b] = int(one.data == "lengths 8, 24, 40, 56" ? 8 + 16 * b
                   : b == 0                            ? tokens
                            : 1 + 8 * (b - 1) % tokens + b % 2 * random.below(7));
  const AttentionData data = attention_data(batch, tokens, tokens, kD, one.data, random);
  Call call;
  const auto q = call.input("q", data.q), k = call.input("k", data.k), v = call.input("v", data.v);
  const auto lengths = call.input("lengths", std::move(drawn));
  const AttentionRows rows = remembered_rows(batch * tokens, [=](size_t row) {
    const size_t b = row / tokens, first = b * tokens * kD;
    return attend_in_fp64(&q[row * kD], &k[first], &v[first],
                          std::min<int64_t>(row % tokens + 1, lengths[b]), kD);
  });
  call.output<float>("out", {batch, tokens, kD},
                     [=](size_t i) { return rows(i / kD).out[i % kD]; });
  call.scalar<int>("batch", batch);
  call.scalar<int>("tokens", tokens);
  return call;
}

const Problem kPadded{
    .name = "padded_attention",
    .signature =
        "void solve(const float* q, const float* k, const float* v, const int* lengths, "
        "float* out, int batch, int tokens)",
    .dimensions = {"batch", "tokens"},
    .make = make_padded,
    .gpu_size = {32, 512},
};

}  // namespace

TEST_CASE("is still right" * points(2)) {
  expect_right(kPadded, cases({{1, 8}, {4, 24}}) + cases({{1, 16}}, "scores below -200"));
}

TEST_CASE("is free of races and bad accesses" * points(2)) { expect_no_findings(); }

TEST_CASE("loads only the tiles that it needs" * points(6)) {
  expect_at_most(measure(kPadded, {{4, 64}, "lengths 8, 24, 40, 56"}),
                 &Counters::global_load_sectors, 8400,
                 "Two things hide a whole tile: lying after the block's last query, and lying in "
                 "the padding.");
}
