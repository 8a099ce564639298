// A whole training step, in which whatever can ride along with a product has no kernel of its own.
//
// The bias, GELU, its slope and the residual are epilogues. Activations lie in panels as wide as a
// head, so attention needs no transposes. Gradients overwrite their activations, and so are all
// still there at the end, when the weights' gradients are found for all the layers at once.
// The activations are kept between calls, so two calls must not overlap.
// lab: needs sm_90a
#include "activations.cuh"
#include "adamw.cuh"
#include "borrowed.cuh"
#include "embedding.cuh"
#include "layer_norm_backward.cuh"
#include "linear.cuh"
#include "weight_gradients.cuh"

namespace train {

struct Model {
  const float* parameters;
  const bf16* rounded;
  float* gradients;
  gpt2::Layout layout;
  int batch, length;
  Activations saved;

  void forward(const int* tokens) const {
    embed<<<batch * length, layout.width / 8>>>(saved.before_attention.stream, tokens,
                                                parameters + layout.token_table(),
                                                parameters + layout.position_table(), length);
    for (int i = 0; i < layout.layers; ++i) {
      const gpt2::Layer layer = layout.layer(i);
      const SavedNorm first = saved.before_attention[i], second = saved.before_mlp[i];
      const Matrix next_stream = saved.before_attention.stream[i + 1];
      norm(layer.attention_norm, first);
      apply<Biased>(layer.qkv, saved.qkv[i], first.normed);
      attend(i);
      apply<AddResidual>(layer.projection, second.stream, saved.attended[i], first.stream);
      norm(layer.mlp_norm, second);
      apply<GeluAndSlope>(layer.up, saved.hidden[i], second.normed, saved.slopes[i]);
      apply<AddResidual>(layer.down, next_stream, saved.hidden[i], second.stream);
    }
    norm(layout.final_norm(), last());
    apply<Plain>(classifier(), saved.logits, last().normed);
  }

  // Starts from the gradient of the logits, and leaves that of every linear layer's output.
  void backward() const {
    back_through<Plain>(classifier(), saved.temporary, saved.logits);
    back_through(layout.final_norm(), last(), Matrix{});
    for (int i = layout.layers - 1; i >= 0; --i) {
      const gpt2::Layer layer = layout.layer(i);
      const SavedNorm first = saved.before_attention[i], second = saved.before_mlp[i];
      const Matrix next_stream = saved.before_attention.stream[i + 1];
      back_through<TimesSlope>(layer.down, saved.slopes[i], next_stream);
      back_through<Plain>(layer.up, saved.temporary, saved.slopes[i]);
      back_through(layer.mlp_norm, second, next_stream);
      back_through<Plain>(layer.projection, saved.temporary, second.stream);
      back_through_attention(i);
      back_through<Plain>(layer.qkv, saved.temporary, saved.qkv[i]);
      back_through(layer.attention_norm, first, second.stream);
    }
  }

  void find_weight_gradients(const int* tokens) const {
    using gpt2::Layer;
    in_all_layers(&Layer::qkv, saved.qkv, saved.before_attention.normed);
    in_all_layers(&Layer::projection, saved.before_mlp.stream, saved.attended);
    in_all_layers(&Layer::up, saved.slopes, saved.before_mlp.normed);
    in_all_layers(&Layer::down, saved.before_attention.stream[1], saved.hidden);
    // The token table has two uses. The first of these sets its gradient, and the second adds.
    float* const d_table = gradients + layout.token_table();
    weight_gradients({d_table, nullptr, 0, 0, layout.padded_vocabulary(), layout.width},
                     saved.logits, last().normed, 1);
    embed_backward<<<batch * length, layout.width / 8>>>(
        saved.before_attention.stream, tokens, d_table, gradients + layout.position_table(),
        length);
  }

  // The rest only turns offsets into arguments.
  [[nodiscard]] SavedNorm last() const { return saved.before_attention[layout.layers]; }
  [[nodiscard]] gpt2::Linear classifier() const {
    return {layout.token_table(), 0, layout.width, layout.padded_vocabulary()};
  }
  [[nodiscard]] Matrix weights(gpt2::Linear of) const {
    return Matrix::row_major(rounded + of.weights, of.outputs, of.inputs);
  }

  void norm(gpt2::Norm of, SavedNorm at) const {
    layer_norm(at.normed, at.stream, parameters + of.gain, parameters + of.bias, at.statistics);
  }
  void back_through(gpt2::Norm of, SavedNorm at, Matrix d_residual) const {
    layer_norm_backward({at.stream, saved.temporary, d_residual, at.statistics,
                         parameters + of.gain, gradients + of.gain, gradients + of.bias});
  }

  template <class Epilogue>
  void apply(gpt2::Linear of, Matrix y, Matrix x, Matrix other = {}) const {
    linear<Epilogue>(y, x, weights(of), rounded + of.bias, other.data != nullptr ? other : y);
  }
  template <class Epilogue>
  void back_through(gpt2::Linear of, Matrix dx, Matrix dy) const {
    linear_backward<Epilogue>(dx, dy, weights(of));
  }
  void in_all_layers(gpt2::Linear gpt2::Layer::*which, Matrix dy, Matrix x) const {
    const gpt2::Linear first = layout.layer(0).*which, second = layout.layer(1).*which;
    weight_gradients(
        {gradients + first.weights, gradients + first.bias, second.weights - first.weights,
         second.bias - first.bias, first.outputs, first.inputs},
        dy, x, layout.layers);
  }

  void attend(int layer) const {
    bf16 *q = saved.qkv[layer].data, *k = q + saved.attended.size(), *v = k + saved.attended.size();
    attention::solve(q, k, v, saved.attended[layer].data, log_sums(layer), layout.heads, batch,
                     length, length, kPanel, 1);
  }
  void back_through_attention(int layer) const {
    bf16 *q = saved.qkv[layer].data, *k = q + saved.attended.size(), *v = k + saved.attended.size();
    attention_backward::solve(q, k, v, saved.attended[layer].data, log_sums(layer),
                              saved.temporary.data, q, k, v, layout.heads, batch, length, length,
                              kPanel, 1);
  }
  [[nodiscard]] float* log_sums(size_t layer) const {
    return saved.log_sums + layer * layout.heads * batch * length;
  }
};

}  // namespace train

// Sets each token's loss, and the gradients of their mean.
void find_gradients(const int* tokens, const int* targets, const float* parameters,
                    const __nv_bfloat16* rounded, float* gradients, float* losses, int batch,
                    int length, lab::gpt2::Layout layout) {
  if (layout.width != layout.heads * train::kPanel || layout.width > train::kWidest)
    throw std::invalid_argument("training in bf16 needs heads of 64, and at most 28 of them");
  const auto clear = [=](size_t first, size_t end) {
    lab::check(cudaMemsetAsync(gradients + first, 0, (end - first) * sizeof(float)));
  };
  clear(layout.position_table(), layout.layer(0).qkv.weights);  // these two are added to
  clear(layout.in_matrices(), layout.size());

  const train::Activations saved(layout, batch * length);
  const train::Model model{parameters, rounded, gradients, layout, batch, length, saved};
  model.forward(tokens);
  cross_entropy::solve(saved.logits.data, targets, losses, batch * length, layout.vocabulary,
                       layout.padded_vocabulary(), 1.0F / float(batch * length));
  model.backward();
  model.find_weight_gradients(tokens);
}

void update(float* parameters, __nv_bfloat16* rounded, const float* gradients, float* first_moments,
            float* second_moments, lab::gpt2::Layout layout, float rate, int step) {
  constexpr int kThreads = 256;
  const auto fours = [](float* array) { return reinterpret_cast<float4*>(array); };
  const size_t count = layout.size() / 4;
  train::adamw<<<(count - 1) / kThreads + 1, kThreads>>>(
      fours(parameters), reinterpret_cast<uint2*>(rounded),
      reinterpret_cast<const float4*>(gradients), fours(first_moments), fours(second_moments),
      count, layout.in_matrices() / 4, train::AdamStep(rate, step));
}

void solve(const int* tokens, const int* targets, float* parameters, __nv_bfloat16* rounded,
           float* gradients, float* first_moments, float* second_moments, float* losses, int batch,
           int length, int layers, int heads, int width, int vocabulary, int context, float rate,
           int step) {
  const lab::gpt2::Layout layout{layers, heads, width, vocabulary, context};
  find_gradients(tokens, targets, parameters, rounded, gradients, losses, batch, length, layout);
  update(parameters, rounded, gradients, first_moments, second_moments, layout, rate, step);
}
