// Attention whose keys are split up: over the ranks of a ring, or over blocks when decoding.
#include "problems/attention.hpp"
#include "problems/rank_count.hpp"

namespace lab {
namespace {

// From [heads][tokens][d] to [tokens][heads][d].
std::vector<float> ring_token_major(const std::vector<float>& values, int64_t heads, int64_t d) {
  const int64_t tokens = int64_t(values.size()) / (heads * d);
  std::vector<float> result(values.size());
  for (int64_t row = 0; row < tokens * heads; ++row)
    std::copy_n(&values[(row % heads * tokens + row / heads) * d], d, &result[row * d]);
  return result;
}

Call make_ring_attention(const Case& one, Random& random) {
  const int64_t tokens = one.shape[1], heads = one.shape[2], d = one.shape[3];
  require_head_size(d);
  const auto data =
      std::make_shared<AttentionData>(attention_data(heads, tokens, tokens, d, one.data, random));
  Call call;
  call.input("q", ring_token_major(data->q, heads, d));
  call.input("k", ring_token_major(data->k, heads, d));
  call.input("v", ring_token_major(data->v, heads, d));
  const AttentionRows rows = remembered_rows(tokens * heads, [=](size_t row) {
    const int64_t token = int64_t(row) / heads, first = int64_t(row) % heads * tokens * d;
    return attend_in_fp64(&data->q[first + token * d], &data->k[first], &data->v[first], token + 1,
                          d);
  });
  const size_t compared = affordable_comparisons(tokens * heads, tokens, d);
  call.output<float>("out", {tokens, heads, d}, [=](size_t i) { return rows(i / d).out[i % d]; })
      .most_compared = compared;
  call.output<float>("lse", {tokens, heads}, [=](size_t i) { return rows(i).lse; }).most_compared =
      compared;
  call.scalar<int>("ranks", checked_rank_count(one.shape[0]));
  call.scalar<int>("tokens", tokens);
  call.scalar<int>("heads", heads);
  call.scalar<int>("d", d);
  return call;
}

const ProblemRegistration kRingAttention({
    .name = "ring_attention",
    .statement =
        "Causal attention over one sequence whose tokens are shared among 1 to 8 ranks. q, k, v "
        "and out are [tokens][heads][d], with d = 64, 96 or 128; lse is [tokens][heads].",
    .signature =
        "void solve(const float* q, const float* k, const float* v, float* out, float* lse, "
        "int ranks, int tokens, int heads, int d)",
    .dimensions = {"ranks", "tokens", "heads", "d"},
    .make = make_ring_attention,
    .cost =
        [](const Shape& size) {
          checked_rank_count(size[0]);
          const double rows = double(size[1]) * double(size[2]), d = double(size[3]);
          return Cost{rows * (16 * d + 4), 2 * rows * double(size[1] + 1) * d};
        },
    .cases = cases({{1, 1, 1, 64}, {8, 1, 1, 64}, {2, 7, 2, 96}, {4, 3, 1, 128}}) +
             cases({{3, 7, 1, 64}}, "scores above 200") +
             cases({{5, 7, 1, 64}}, "scores below -200") +
             cases({{6, 17, 1, 64}}, "scores far apart") + cases({{7, 16, 1, 64}, {8, 33, 1, 64}}),
    .large_cases = cases({{3, 130, 2, 128}}),
    .cpu_size = {4, 64, 1, 64},
    .gpu_size = {4, 2048, 8, 128},
});

Call make_decode(const Case& one, Random& random) {
  const int64_t heads = one.shape[0], keys = one.shape[1], d = one.shape[2];
  require_head_size(d);
  AttentionData data = attention_data(heads, 1, keys, d, one.data, random);
  Call call;
  const auto q = call.input("q", std::move(data.q));
  const auto k = call.input("k", std::move(data.k));
  const auto v = call.input("v", std::move(data.v));
  const AttentionRows rows = remembered_rows(heads, [=](size_t head) {
    return attend_in_fp64(&q[head * d], &k[head * keys * d], &v[head * keys * d], keys, d);
  });
  call.output<float>("out", {heads, d}, [=](size_t i) { return rows(i / d).out[i % d]; });
  call.scalar<int>("heads", heads);
  call.scalar<int>("keys", keys);
  call.scalar<int>("d", d);
  return call;
}

const ProblemRegistration kDecode({
    .name = "decode",
    .statement =
        "Attention for one new token. q and out are [heads][d], with d = 64, 96 or 128; k and "
        "v are [heads][keys][d], and the query sees them all.",
    .signature =
        "void solve(const float* q, const float* k, const float* v, float* out, int heads, "
        "int keys, int d)",
    .dimensions = {"heads", "keys", "d"},
    .make = make_decode,
    .cost =
        [](const Shape& size) {
          const double columns = double(size[0]) * double(size[2]), keys = double(size[1]);
          return Cost{8 * columns * (keys + 1), 4 * columns * keys};
        },
    .cases = cases({{1, 1, 64}, {3, 7, 96}}) + cases({{1, 65, 128}}, "scores above 200") +
             cases({{1, 257, 64}}, "scores below -200") + cases({{2, 513, 64}}, "scores far apart"),
    .large_cases = cases({{2, 5003, 128}}),
    .cpu_size = {1, 2048, 64},
    .gpu_size = {8, 16384, 128},
});

}  // namespace
}  // namespace lab
