// The model's operations. Each only turns its arrays into the arguments of an exercise's `solve`.
#pragma once

#include "gpt2/data/weights.hpp"
#include "gpt2/kernels/runner.hpp"

namespace lab::capstone {

enum class Activation { None, Gelu };

struct AdamwArrays {
  Matrix parameters, gradients, means, squares;
};
struct AdamwStep {
  float rate, decay;
  int number;
};

// Inputs come first, and outputs last. A backward operation adds to its parameters' gradients.
class Kernels {
 public:
  explicit Kernels(Runner& runner) : runner_(runner) {}

  [[nodiscard]] Memory& memory() const { return runner_.memory(); }

  void embed(Indices tokens, Indices positions, const Tables& tables, Matrix out);
  void layer_norm(Matrix x, const NormWeights& norm, Matrix out);
  void linear(Matrix x, const LinearWeights& layer, Matrix y, Activation after = Activation::None);
  void append(Matrix qkv, const Places& places, const Cache& cache);
  void attend_to_cache(Matrix qkv, const Places& places, const Cache& cache, Matrix out);
  void add(Matrix term, Matrix sum);
  void top_k(Matrix logits, Matrix values, Indices indices);

  // Between a row for each token, which holds `parts` sets of heads, and a row for each head.
  void split_heads(Matrix by_token, Matrix by_head, int sequences, int parts);
  void merge_heads(Matrix by_head, Matrix by_token, int sequences, int parts);
  void attend(const Heads& heads, const Attended& attended);
  void loss(Matrix logits, Indices targets, Matrix losses);

  // `before_gelu` is left out if there was none; if there was, dy is overwritten.
  void linear_backward(Matrix x, const LinearWeights& layer, Matrix before_gelu, Matrix dy,
                       Matrix dx, const LinearWeights& d_layer);
  // This one adds to dx too.
  void norm_backward(Matrix x, const NormWeights& norm, Matrix dy, Matrix dx,
                     const NormWeights& d_norm);
  void key_gradients(const Heads& heads, const Attended& attended, Matrix d_out, const Heads& d);
  void query_gradients(const Heads& heads, const Attended& attended, Matrix d_out, const Heads& d);
  void embed_backward(Indices tokens, Matrix dy, const Tables& d_tables, int sequences);
  void adamw(const AdamwArrays& arrays, const AdamwStep& step);

 private:
  void swap_heads(Matrix by_token, Matrix by_head, int sequences, int parts, bool back);

  Runner& runner_;
};

}  // namespace lab::capstone
