#include "gpt2/data/weights.hpp"

namespace lab::capstone {

Weights::Weights(const Layout& layout, float* flat) {
  const int width = layout.width;
  const auto at = [&](size_t offset, int rows, int cols) {
    return Matrix{flat + offset, rows, cols};
  };
  const auto norm = [&](const gpt2::Norm& one) {
    return NormWeights{at(one.gain, 1, width), at(one.bias, 1, width)};
  };
  const auto linear = [&](const gpt2::Linear& one) {
    return LinearWeights{at(one.weights, one.outputs, one.inputs), at(one.bias, 1, one.outputs)};
  };
  tables = {at(Layout::token_table(), layout.vocabulary, width),
            at(layout.position_table(), layout.context, width)};
  for (int index = 0; index < layout.layers; ++index) {
    const gpt2::Layer layer = layout.layer(index);
    blocks.push_back({norm(layer.attention_norm), linear(layer.qkv), linear(layer.projection),
                      norm(layer.mlp_norm), linear(layer.up), linear(layer.down)});
  }
  final_norm = norm(layout.final_norm());
  unembed = {tables.tokens, {}};
  matrices = at(0, int(layout.in_matrices() / width), width);
  vectors = at(layout.in_matrices(), int((layout.size() - layout.in_matrices()) / width), width);
}

}  // namespace lab::capstone
