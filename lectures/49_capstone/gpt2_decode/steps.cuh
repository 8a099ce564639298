// A token as a list of steps, five to a layer. Each needs the whole of the one before.
#pragma once

#include "attention_step.cuh"
#include "device/scratch.cuh"
#include "product_step.cuh"

struct EmbeddingStep {
  static constexpr int kThreads = 256;
  [[nodiscard]] int blocks() const { return (width - 1) / kThreads + 1; }

  template <class Wait>
  __device__ void run(Wait wait_for_input) const {
    wait_for_input();  // the last token's steps may still be reading `state`
    const int c = blockIdx.x * kThreads + threadIdx.x;
    if (c < width) state[c] = float(token_row[c]) + float(position_row[c]);
  }

  const bf16 *token_row, *position_row;
  float* state;
  int width;
};

template <class Launch>
void for_each_step(const Model& model, float* logits, Launch launch) {
  static lab::Scratch<float> scratch;
  const int width = model.width;
  float* state = scratch.reserve(9 * width);
  float *qkv = state + width, *mixed = qkv + 3 * width, *hidden = mixed + width;
  const auto pieces = [](const float* vector) { return reinterpret_cast<const Eight*>(vector); };

  launch(EmbeddingStep{model.token_row, model.position_row, state, width});
  for (int index = 0; index < model.layers; ++index) {
    const Layer layer = model.layer(index);
    launch(NormedProduct{pieces(state), layer.attention_norm, layer.qkv, Then::Store, qkv});
    launch(AttentionStep{pieces(qkv), layer.keys, layer.values, mixed, model.heads, model.context,
                         model.position});
    launch(PlainProduct{pieces(mixed), {}, layer.projection, Then::Add, state});
    launch(NormedProduct{pieces(state), layer.mlp_norm, layer.up, Then::Gelu, hidden});
    launch(PlainProduct{pieces(hidden), {}, layer.down, Then::Add, state});
  }
  launch(NormedProduct{pieces(state), model.final_norm, model.to_logits, Then::Store, logits});
}
