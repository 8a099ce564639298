// GPT-2 again, keeping what the backward pass needs; and that pass, which is the same list read
// from the bottom. Each call on `run` is one exercise's `solve`.
#include "gpt2/kernels/kernels.hpp"
#include "gpt2/model/roles.hpp"

namespace lab::capstone {
namespace {

// One block's activations. `input`, `middle` and `output` are the residual stream.
struct Kept {
  Matrix input, attention_normed;
  Heads heads;
  Attended attended;
  Matrix merged, middle, mlp_normed, hidden, output;
};

struct Gpt2InTraining : Learner {
  void forward(const BlockWeights& block, const Kept& kept) {
    run.layer_norm(kept.input, block.attention_norm, kept.attention_normed);
    run.linear(kept.attention_normed, block.qkv, qkv);
    run.split_heads(qkv, kept.heads.all, batch.count, 3);
    run.attend(kept.heads, kept.attended);
    run.merge_heads(kept.attended.out, kept.merged, batch.count, 1);
    run.linear(kept.merged, block.projection, kept.middle);
    run.add(kept.input, kept.middle);

    run.layer_norm(kept.middle, block.mlp_norm, kept.mlp_normed);
    run.linear(kept.mlp_normed, block.up, kept.hidden, Activation::Gelu);
    run.linear(kept.hidden, block.down, kept.output);
    run.add(kept.middle, kept.output);
  }

  // d_stream comes in as the gradient of the block's output. Each branch adds its own share, and
  // so it leaves as the gradient of the block's input.
  void backward(const BlockWeights& block, const Kept& kept, const BlockWeights& d_block) {
    run.linear_backward(kept.hidden, block.down, {}, d_stream, d_hidden, d_block.down);
    run.linear(kept.mlp_normed, block.up, before_gelu);  // again, in place of keeping it
    run.linear_backward(kept.mlp_normed, block.up, before_gelu, d_hidden, d_normed, d_block.up);
    run.norm_backward(kept.middle, block.mlp_norm, d_normed, d_stream, d_block.mlp_norm);

    run.linear_backward(kept.merged, block.projection, {}, d_stream, d_normed, d_block.projection);
    run.split_heads(d_normed, d_attended, batch.count, 1);
    run.key_gradients(kept.heads, kept.attended, d_attended, d_heads);
    run.query_gradients(kept.heads, kept.attended, d_attended, d_heads);
    run.merge_heads(d_heads.all, qkv, batch.count, 3);
    run.linear_backward(kept.attention_normed, block.qkv, {}, qkv, d_normed, d_block.qkv);
    run.norm_backward(kept.input, block.attention_norm, d_normed, d_stream, d_block.attention_norm);
  }

  void find_gradients(const Batch& next, float* gradients, Matrix losses) override {
    batch = next;
    const Matrix last = blocks.back().output;
    run.embed(batch.tokens, positions, model.tables, blocks.front().input);
    for (int layer = 0; layer < size.layers; ++layer) forward(model.blocks[layer], blocks[layer]);
    run.layer_norm(last, model.final_norm, final_normed);
    run.linear(final_normed, model.unembed, logits);
    run.loss(logits, batch.targets, losses);  // which leaves their gradient in the logits

    const Weights d_model(size, gradients);
    memory.clear(gradients, size.size());
    memory.clear(d_stream.data, d_stream.size());
    run.linear_backward(final_normed, model.unembed, {}, logits, d_normed, d_model.unembed);
    run.norm_backward(last, model.final_norm, d_normed, d_stream, d_model.final_norm);
    for (int layer = size.layers - 1; layer >= 0; --layer)
      backward(model.blocks[layer], blocks[layer], d_model.blocks[layer]);
    run.embed_backward(batch.tokens, d_stream, d_model.tables, batch.count);
  }

  void update(float* gradients, float rate, int step) override {
    const Weights d_model(size, gradients);
    run.adamw({model.matrices, d_model.matrices, means.matrices, squares.matrices},
              {rate, gpt2::kWeightDecay, step});
    run.adamw({model.vectors, d_model.vectors, means.vectors, squares.vectors}, {rate, 0, step});
  }

  Gpt2InTraining(Kernels& kernels, const Layout& layout, float* parameters, const Batch& shape)
      : run(kernels), size(layout), model(layout, parameters), batch(shape) {
    std::vector<int> places(tokens);
    for (int i = 0; i < tokens; ++i) places[i] = i % batch.length;
    positions = {memory.holding(places), tokens};
    for (Matrix input = rows(1); blocks.size() < model.blocks.size();
         input = blocks.back().output) {
      const Attended attended{head_rows(1), memory.matrix(tokens * size.heads, 1)};
      blocks.push_back({input,
                        rows(1),
                        {head_rows(3), batch.length},
                        attended,
                        rows(1),
                        rows(1),
                        rows(1),
                        rows(4),
                        rows(1)});
    }
  }

  Matrix rows(int widths) { return memory.matrix(tokens, widths * size.width); }
  Matrix head_rows(int parts) {
    return memory.matrix(parts * tokens * size.heads, size.head_width());
  }
  Weights zero_for_each_parameter() {
    auto* const flat = memory.allocate<float>(size.size());
    memory.clear(flat, size.size());
    return {size, flat};
  }

  Kernels& run;
  Memory& memory = run.memory();
  const Layout size;
  const Weights model, means = zero_for_each_parameter(), squares = zero_for_each_parameter();

  Batch batch;
  const int tokens = batch.tokens.count;
  Indices positions;
  std::vector<Kept> blocks;
  const Matrix qkv = rows(3), before_gelu = rows(4), final_normed = rows(1);
  const Matrix logits = memory.matrix(tokens, size.vocabulary);
  const Matrix d_stream = rows(1), d_normed = rows(1), d_hidden = rows(4),
               d_attended = head_rows(1);
  const Heads d_heads{head_rows(3), batch.length};
};

}  // namespace

std::unique_ptr<Learner> learner_from(Kernels& kernels, const Layout& layout, float* parameters,
                                      const Batch& batch) {
  return std::make_unique<Gpt2InTraining>(kernels, layout, parameters, batch);
}

}  // namespace lab::capstone
