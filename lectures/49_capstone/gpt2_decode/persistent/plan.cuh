// Which block does what, in what order, and where its results go. The host works it out.
#pragma once

#include "../basics/model.cuh"

// A strip is `width` weights in a line: a row of most matrices, and a quarter of one of `down`.
// A block works through its share of a step in batches, each of which fits one stage.
constexpr int kMostStrips = 24;  // in a batch
struct Stage {
  static constexpr int kPieces = kMostStrips / 2 * kMostWidth / 8;
  uint4 pieces[kPieces];
};

// A head's attention is in parts: its cached positions in kSplits runs, and then the new token.
// A part's result is 64 sums, their total weight, and the score that the weights are measured from.
constexpr int kSplits = 4, kParts = kSplits + 1, kPartFloats = kHead + 8;

struct Range {
  int first, end;
};

// `count` rows or positions, in shares of `each`, and those in batches of `batch`.
struct Shares {
  __device__ Range operator[](int index) const {
    return {min(count, index * each), min(count, (index + 1) * each)};
  }
  int count, each, batch;
};

enum class Kind { Qkv, Projection, Up, Down, Logits };

struct Product {
  Linear linear;  // and norm: the first layer's
  Norm norm;      // which Projection and Down do not use
  Shares rows;
  const float* in;
  float* out;
};

// The vectors that pass between blocks. `last_state` is apart, since blocks that had no rows in the
// layers read it too.
struct Mailboxes {
  static size_t floats(int heads) { return heads * (10 * kHead + kParts * kPartFloats); }
  Mailboxes(float* first, int width)
      : last_state(first),
        state(first + width),
        attended(first + 2 * width),
        qkv(first + 3 * width),
        hidden(first + 6 * width),
        parts(first + 10 * width),
        end(first + floats(width / kHead)) {}

  float *last_state, *state, *attended, *qkv, *hidden, *parts, *end;
};

struct Plan {
  Plan(const Model& model, float* scratch, float* logits, int blocks)
      : model(model),
        mail(scratch, model.width),
        positions{model.position, (model.position + kSplits - 1) / kSplits,
                  min(kMostStrips / 2 * model.heads, Stage::kPieces / 2 / 8)} {
    const int strips = min(kMostStrips, Stage::kPieces * 8 / model.width);
    const auto product = [&](Linear linear, Norm norm, const float* in, float* out) {
      const int each = (linear.outputs - 1) / blocks + 1;
      return Product{
          linear, norm, {linear.outputs, each, strips * model.width / linear.inputs}, in, out};
    };
    const Layer& layer = model.first;
    products[0] = product(layer.qkv, layer.attention_norm, mail.state, mail.qkv);
    products[1] = product(layer.projection, layer.mlp_norm, mail.parts, mail.attended);
    products[2] = product(layer.up, layer.mlp_norm, mail.attended, mail.hidden);
    products[3] = product(layer.down, layer.mlp_norm, mail.hidden, mail.state);
    products[4] = product(model.to_logits, model.final_norm, mail.last_state, logits);
  }

  // Calls attend(layer, head, part) and multiply(layer, kind) for all of this block's work, in
  // order. The last blocks have the fewest rows, so attention goes to them first.
  template <class Attend, class Multiply>
  __device__ void for_each_step(Attend attend, Multiply multiply) const {
#pragma unroll 1
    for (int step = 0; step <= 4 * model.layers; ++step) {
      const int layer = step / 4;
      const Kind kind = layer == model.layers ? Kind::Logits : Kind(step % 4);
      if (kind == Kind::Projection) {
#pragma unroll 1
        for (int i = gridDim.x - 1 - blockIdx.x; i < model.heads * kParts; i += gridDim.x)
          attend(layer, i / kParts, i % kParts);
      }
      multiply(layer, kind);
    }
  }

  Model model;
  Mailboxes mail;
  Shares positions;
  Product products[5];  // by Kind
};
