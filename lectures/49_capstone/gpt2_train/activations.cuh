// What the forward pass leaves for the backward pass, in memory that is kept between calls.
#pragma once

#include "device/scratch.cuh"
#include "gpt2/layout.hpp"
#include "layer_norm.cuh"

namespace train {

// A layer norm's input, which is the residual stream at that point; its output; and its statistics.
struct SavedNorm {
  SavedNorm operator[](int layer) const {
    return {stream[layer], normed[layer], statistics + size_t(layer) * stream.rows};
  }
  Matrix stream, normed;
  RowStatistics* statistics;
};

// Each member is the first layer's. Going backward, four kinds are overwritten by gradients: the
// logits, the streams and qkv by their own, and the slopes by that of GELU's input.
class Activations {
 public:
  Activations(const gpt2::Layout& layout, int tokens) : tokens_(tokens) {
    static Scratch<std::byte> scratch;
    place_all(layout);  // once to measure
    base_ = reinterpret_cast<uintptr_t>(scratch.reserve(used_)), used_ = 0;
    place_all(layout);
  }

  SavedNorm before_attention, before_mlp;  // the first has a layer more, for the final norm
  Matrix qkv, attended, slopes, hidden, logits;
  float* log_sums;   // attention's, one for each head and token
  Matrix temporary;  // for a gradient that only the next kernel reads

 private:
  void place_all(const gpt2::Layout& layout) {
    const int layers = layout.layers, width = layout.width, padded = layout.padded_vocabulary();
    before_attention = norms(layers + 1, width), before_mlp = norms(layers, width);
    qkv = matrices(layers, 3 * width), attended = matrices(layers, width);
    slopes = matrices(layers, 4 * width), hidden = matrices(layers, 4 * width);
    logits = Matrix::row_major(for_each_token<bf16>(padded), tokens_, padded);
    log_sums = for_each_token<float>(layers * layout.heads);
    temporary = matrices(1, width);
  }

  template <class T>
  T* for_each_token(size_t count) {
    constexpr size_t kAlignment = 256;
    T* const start = reinterpret_cast<T*>(base_ + used_);
    used_ += (count * tokens_ * sizeof(T) + kAlignment - 1) / kAlignment * kAlignment;
    return start;
  }
  Matrix matrices(size_t layers, int columns) {
    return Matrix::in_panels(for_each_token<bf16>(layers * columns), tokens_, columns);
  }
  SavedNorm norms(int layers, int width) {
    return {matrices(layers, width), matrices(layers, width),
            for_each_token<RowStatistics>(layers)};
  }

  int tokens_;
  uintptr_t base_ = 0;
  size_t used_ = 0;
};

}  // namespace train
