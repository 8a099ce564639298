#include "gpt2/data/sampling.hpp"
#include "gpt2/kernels/references.hpp"
#include "problems/backward.hpp"

namespace lab::capstone::reference {
namespace {

struct Mixture {
  std::vector<Estimate> out;
  Estimate lse;
};

// One query's attention over `count` keys. Key i, and its value, are in row `row_of(i)`.
Mixture mix(Prediction& p, Row query, Matrix keys, Matrix values, size_t count,
            const std::function<size_t(size_t)>& row_of) {
  const double scale = 1 / std::sqrt(double(query.size()));
  std::vector<double> scores;
  double largest_size = 0, total = 0;
  for (size_t i = 0; i < count; ++i) {
    const Estimate score = dot(query, p.row(keys, row_of(i)));
    scores.push_back(score.value * scale);
    largest_size = std::max(largest_size, score.size * scale);
  }
  const double top = *std::max_element(scores.begin(), scores.end());
  for (const double score : scores) total += std::exp(score - top);
  const double lse = top + std::log(total);
  Mixture mixture{std::vector<Estimate>(query.size()), {lse, 1 + largest_size}};
  for (size_t i = 0; i < count; ++i) {
    const double weight = std::exp(scores[i] - lse);
    const Row value = p.row(values, row_of(i));
    for (size_t c = 0; c < value.size(); ++c)
      mixture.out[c].add(weight * value[c], weight * std::abs(value[c]) * looseness(largest_size));
  }
  return mixture;
}

size_t cache_row(Prediction& p, const Places& places, size_t heads, size_t head, size_t position) {
  const size_t page = p.at(places.table, position / Cache::kPage);  // of the only sequence
  return (page * heads + head) * Cache::kPage + position % Cache::kPage;
}

}  // namespace

Forecast embed(Indices tokens, Indices positions, const Tables& tables, Matrix out) {
  return {size_t(out.rows), kClaim * out.cols, [=](size_t i, Prediction& p) {
            const Row token = p.row(tables.tokens, p.at(tokens, i));
            const Row position = p.row(tables.positions, p.at(positions, i));
            for (size_t c = 0; c < token.size(); ++c)
              p.expect("out", out, i, c, sum_of({token[c], position[c]}));
          }};
}

Forecast layer_norm(Matrix x, const NormWeights& norm, Matrix out) {
  return {size_t(x.rows), kClaim * x.cols, [=](size_t i, Prediction& p) {
            const Row row = p.row(x, i), gain = p.row(norm.gain, 0), bias = p.row(norm.bias, 0);
            const Spread spread(row);
            for (size_t c = 0; c < row.size(); ++c) {
              Estimate sum = sum_of({bias[c]});
              const Estimate normed = spread.normed(row[c]);
              sum.add(normed.value * gain[c], normed.size * std::abs(gain[c]));
              p.expect("out", out, i, c, sum);
            }
          }};
}

Forecast linear(Matrix x, const LinearWeights& layer, Matrix y, Activation after) {
  return {y.size(), kClaim + x.cols, [=](size_t i, Prediction& p) {
            const size_t token = i / y.cols, output = i % y.cols;
            Estimate sum = dot(p.row(x, token), p.row(layer.weights, output));
            if (layer.bias.data != nullptr) sum.add(p.row(layer.bias, 0)[output]);
            if (after == Activation::Gelu) sum.value = gelu_in_fp64(sum.value);
            p.expect("y", y, token, output, sum);
          }};
}

Forecast append(Matrix qkv, const Places& places, const Cache& cache) {
  const size_t width = qkv.cols / 3, d = cache.keys.cols;
  return {size_t(qkv.rows), 2 * kClaim * width, [=](size_t i, Prediction& p) {
            const Row row = p.row(qkv, i);
            for (size_t c = 0; c < width; ++c) {
              const size_t to = cache_row(p, places, width / d, c / d, p.at(places.positions, i));
              p.expect("keys", cache.keys, to, c % d, {row[width + c], 0});
              p.expect("values", cache.values, to, c % d, {row[2 * width + c], 0});
            }
          }};
}

Forecast attend_to_cache(Matrix qkv, const Places& places, const Cache& cache, Matrix out) {
  const size_t d = cache.keys.cols, heads = out.cols / d;
  return {out.rows * heads, (kClaim + size_t{2} * places.length) * d, [=](size_t i, Prediction& p) {
            const size_t token = i / heads, head = i % heads;
            const Mixture mixture =
                mix(p, p.row(qkv, token).subspan(head * d, d), cache.keys, cache.values,
                    p.at(places.positions, token) + 1,
                    [&](size_t position) { return cache_row(p, places, heads, head, position); });
            for (size_t c = 0; c < d; ++c)
              p.expect("out", out, token, head * d + c, mixture.out[c]);
          }};
}

Forecast add(Matrix term, Matrix sum) {
  return {size_t(sum.rows), kClaim * sum.cols, [=](size_t i, Prediction& p) {
            const Row x = p.row(term, i), y = p.row(sum, i);
            for (size_t c = 0; c < x.size(); ++c) p.expect("y", sum, i, c, sum_of({x[c], y[c]}));
          }};
}

Forecast top_k(Matrix logits, Matrix values, Indices indices) {
  return {1, logits.size(), [=](size_t, Prediction& p) {
            for (size_t place = 0; const Likely& one : likeliest(p.row(logits, 0), values.cols)) {
              p.expect("values", values, 0, place, {one.logit, 0});
              p.expect("indices", indices, place++, one.token);
            }
          }};
}

Forecast swap_heads(Matrix by_token, Matrix by_head, int sequences, int parts, bool back) {
  const size_t d = by_head.cols, length = by_token.rows / sequences,
               heads = by_token.cols / parts / d;
  return {size_t(by_head.rows), kClaim * d, [=](size_t i, Prediction& p) {
            const size_t head = i / length % heads, sequence = i / length / heads % sequences;
            const size_t token = sequence * length + i % length;
            const size_t first = (i / length / heads / sequences * heads + head) * d;
            const Row from = back ? p.row(by_head, i) : p.row(by_token, token).subspan(first, d);
            for (size_t c = 0; c < d; ++c) {
              if (back) p.expect("out", by_token, token, first + c, {from[c], 0});
              if (!back) p.expect("out", by_head, i, c, {from[c], 0});
            }
          }};
}

Forecast attend(const Heads& heads, const Attended& attended) {
  const size_t length = heads.length, d = heads.all.cols;
  return {size_t(attended.out.rows), (kClaim + length) * d, [=](size_t i, Prediction& p) {
            const Mixture mixture =
                mix(p, p.row(heads.q(), i), heads.k(), heads.v(), i % length + 1,
                    [&](size_t key) { return i - i % length + key; });
            for (size_t c = 0; c < d; ++c) p.expect("out", attended.out, i, c, mixture.out[c]);
            p.expect("lse", attended.lse, i, 0, mixture.lse);
          }};
}

}  // namespace lab::capstone::reference
