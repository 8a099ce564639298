// GPT-2's parameters and cache, as pointers that a kernel can follow.
#pragma once

#include "device/pieces.cuh"
#include "gpt2/layout.hpp"

using lab::bf16;

constexpr int kHead = 64, kMostHeads = 25, kMostWidth = kMostHeads * kHead;
constexpr float kScoreScale = 1.44269504f / 8;  // log2(e) / sqrt(64), for exponentials to base 2

struct Norm {
  const bf16 *gain, *bias;
};

struct Linear {
  const bf16 *weights, *bias;  // outputs x inputs; the bias may be null
  int inputs, outputs;
};

struct Layer {
  Norm attention_norm, mlp_norm;
  Linear qkv, projection, up, down;
  bf16 *keys, *values;  // [heads][context][64]
};

struct Model {
  Model(const bf16* parameters, bf16* cache, int token, int position, lab::gpt2::Layout layout)
      : layers(layout.layers),
        heads(layout.heads),
        width(layout.width),
        context(layout.context),
        position(position),
        token_row(parameters + layout.token_table() + size_t(token) * width),
        position_row(parameters + layout.position_table() + size_t(position) * width),
        to_logits{parameters + layout.token_table(), nullptr, width, layout.vocabulary} {
    const auto norm = [&](lab::gpt2::Norm at) {
      return Norm{parameters + at.gain, parameters + at.bias};
    };
    const auto linear = [&](lab::gpt2::Linear at) {
      return Linear{parameters + at.weights, parameters + at.bias, at.inputs, at.outputs};
    };
    const lab::gpt2::Layer at = layout.layer(0), next = layout.layer(1);
    final_norm = norm(layout.final_norm());
    first = {norm(at.attention_norm),
             norm(at.mlp_norm),
             linear(at.qkv),
             linear(at.projection),
             linear(at.up),
             linear(at.down),
             cache,
             cache + size_t(context) * width};
    matrices_apart = next.qkv.weights - at.qkv.weights;
    vectors_apart = next.qkv.bias - at.qkv.bias;
  }

  // Every layer is laid out as the first is.
  __host__ __device__ Layer layer(int index) const {
    const size_t matrices = index * matrices_apart, vectors = index * vectors_apart;
    const size_t cached = size_t(index) * 2 * context * width;
    const auto norm = [=](Norm at) { return Norm{at.gain + vectors, at.bias + vectors}; };
    const auto linear = [=](Linear at) {
      return Linear{at.weights + matrices, at.bias + vectors, at.inputs, at.outputs};
    };
    return {norm(first.attention_norm), norm(first.mlp_norm), linear(first.qkv),
            linear(first.projection),   linear(first.up),     linear(first.down),
            first.keys + cached,        first.values + cached};
  }

  int layers, heads, width, context, position;
  const bf16 *token_row, *position_row;  // their sum is the first state
  Linear to_logits;
  Norm final_norm;
  Layer first;
  size_t matrices_apart, vectors_apart;
};

// What a layer norm multiplies by, once it has taken away the mean.
__device__ inline float norm_scale(float mean, float mean_square) {
  return rsqrtf(mean_square - mean * mean + 1e-5f);
}

// 1 + tanh(u) is 2 / (1 + exp(-2 u)).
__device__ inline float gelu(float x) {
  return __fdividef(x, 1 + __expf(-2 * 0.79788456f * (x + 0.044715f * x * x * x)));
}

// A hint, which fills no register and waits for nothing.
__device__ inline void prefetch_to_l2(const void* place) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(place));
}
