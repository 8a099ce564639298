// Each of kernels.hpp's operations in fp64, a part at a time.
#pragma once

#include "gpt2/kernels/kernels.hpp"

namespace lab::capstone::reference {

// forward_references.cpp
Forecast embed(Indices tokens, Indices positions, const Tables& tables, Matrix out);
Forecast layer_norm(Matrix x, const NormWeights& norm, Matrix out);
Forecast linear(Matrix x, const LinearWeights& layer, Matrix y, Activation after);
Forecast append(Matrix qkv, const Places& places, const Cache& cache);
Forecast attend_to_cache(Matrix qkv, const Places& places, const Cache& cache, Matrix out);
Forecast add(Matrix term, Matrix sum);
Forecast top_k(Matrix logits, Matrix values, Indices indices);
Forecast swap_heads(Matrix by_token, Matrix by_head, int sequences, int parts, bool back);
Forecast attend(const Heads& heads, const Attended& attended);

// backward_references.cpp
Forecast loss(Matrix logits, Indices targets, Matrix losses);
Forecast linear_backward(Matrix x, const LinearWeights& layer, Matrix before_gelu, Matrix dy,
                         Matrix dx, const LinearWeights& d_layer);
Forecast norm_backward(Matrix x, const NormWeights& norm, Matrix dy, Matrix dx,
                       const NormWeights& d_norm);
Forecast key_gradients(const Heads& heads, const Attended& attended, Matrix d_out, const Heads& d);
Forecast query_gradients(const Heads& heads, const Attended& attended, Matrix d_out,
                         const Heads& d);
Forecast embed_backward(Indices tokens, Matrix dy, const Tables& d_tables, int sequences);
Forecast adamw(const AdamwArrays& arrays, const AdamwStep& step);

// What they share.

using Row = std::span<const float>;

// An output that is predicted costs as much as this many floats that are read.
constexpr size_t kClaim = 32;

inline Estimate sum_of(std::initializer_list<double> terms) {
  Estimate sum;
  for (const double term : terms) sum.add(term);
  return sum;
}

inline Estimate dot(Row a, Row b) {
  Estimate sum;
  for (size_t i = 0; i < a.size(); ++i) sum.add(double(a[i]) * b[i]);
  return sum;
}

// How much further a weight may be out, since its score was a sum of terms of this size. Past a
// point, fp32 cannot know the weight at all.
inline double looseness(double size_of_score) {
  return size_of_score > 1e4 ? NAN : 1 + size_of_score / 100;
}

// A row as layer norm sees it.
struct Spread {
  explicit Spread(Row row) {
    double squares = 0;
    for (const float value : row) mean += value / double(row.size());
    for (const float value : row) squares += (value - mean) * (value - mean);
    scale = 1 / std::sqrt(squares / double(row.size()) + 1e-5);
  }

  [[nodiscard]] Estimate normed(float value) const {
    return {(value - mean) * scale, 1 + (std::abs(value) + std::abs(mean)) * scale};
  }

  double mean = 0, scale = 0;
};

}  // namespace lab::capstone::reference
