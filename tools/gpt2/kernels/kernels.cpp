#include "gpt2/kernels/kernels.hpp"

#include "gpt2/kernels/references.hpp"

namespace lab::capstone {

// The number after each operation is its traffic: the floats that it must read or write, once each.

void Kernels::embed(Indices tokens, Indices positions, const Tables& tables, Matrix out) {
  runner_.run({Operation::Embed, 3 * out.size(), reference::embed(tokens, positions, tables, out)},
              tokens.data, positions.data, tables.tokens.data, tables.positions.data, out.data,
              out.rows, out.cols);
}

void Kernels::layer_norm(Matrix x, const NormWeights& norm, Matrix out) {
  runner_.run({Operation::LayerNorm, 2 * (x.size() + x.cols), reference::layer_norm(x, norm, out)},
              x.data, norm.gain.data, norm.bias.data, out.data, x.rows, x.cols);
}

void Kernels::linear(Matrix x, const LinearWeights& layer, Matrix y, Activation after) {
  runner_.run({Operation::Linear, x.size() + layer.weights.size() + layer.bias.size() + y.size(),
               reference::linear(x, layer, y, after)},
              x.data, layer.weights.data, layer.bias.data, y.data, x.rows, x.cols, y.cols,
              after == Activation::Gelu);
}

void Kernels::append(Matrix qkv, const Places& places, const Cache& cache) {
  const int d = cache.keys.cols;
  runner_.run({Operation::Append, qkv.size() / 3 * 4, reference::append(qkv, places, cache)},
              qkv.data, places.sequences.data, places.positions.data, places.table.data,
              cache.keys.data, cache.values.data, qkv.rows, qkv.cols / 3 / d, d,
              places.table.count);
}

void Kernels::attend_to_cache(Matrix qkv, const Places& places, const Cache& cache, Matrix out) {
  const int d = cache.keys.cols;
  runner_.run({Operation::CachedAttention, 2 * (out.size() + size_t(places.length) * out.cols),
               reference::attend_to_cache(qkv, places, cache, out)},
              qkv.data, places.sequences.data, places.positions.data, places.table.data,
              cache.keys.data, cache.values.data, out.data, out.rows, out.cols / d, d,
              places.table.count);
}

void Kernels::add(Matrix term, Matrix sum) {
  runner_.run({Operation::Add, 3 * sum.size(), reference::add(term, sum)}, 1.0F, term.data,
              sum.data, sum.size());
}

void Kernels::top_k(Matrix logits, Matrix values, Indices indices) {
  runner_.run({Operation::TopK, logits.size() + 2 * values.size(),
               reference::top_k(logits, values, indices)},
              logits.data, values.data, indices.data, logits.rows, logits.cols, values.cols);
}

void Kernels::swap_heads(Matrix by_token, Matrix by_head, int sequences, int parts, bool back) {
  runner_.run({Operation::SwapHeads, 2 * by_token.size(),
               reference::swap_heads(by_token, by_head, sequences, parts, back)},
              back ? by_head.data : by_token.data, back ? by_token.data : by_head.data, sequences,
              by_token.rows / sequences, parts, by_token.cols / parts / by_head.cols, by_head.cols,
              back);
}

void Kernels::split_heads(Matrix by_token, Matrix by_head, int sequences, int parts) {
  swap_heads(by_token, by_head, sequences, parts, false);
}

void Kernels::merge_heads(Matrix by_head, Matrix by_token, int sequences, int parts) {
  swap_heads(by_token, by_head, sequences, parts, true);
}

void Kernels::attend(const Heads& heads, const Attended& attended) {
  runner_.run({Operation::Attention, 4 * attended.out.size() + attended.lse.size(),
               reference::attend(heads, attended)},
              heads.q().data, heads.k().data, heads.v().data, attended.out.data, attended.lse.data,
              heads.count(), heads.length, heads.all.cols);
}

void Kernels::loss(Matrix logits, Indices targets, Matrix losses) {
  runner_.run({Operation::Loss, 2 * (logits.size() + losses.size()),
               reference::loss(logits, targets, losses)},
              logits.data, targets.data, losses.data, logits.rows, logits.cols,
              1 / float(logits.rows), 0.0F);
}

void Kernels::linear_backward(Matrix x, const LinearWeights& layer, Matrix before_gelu, Matrix dy,
                              Matrix dx, const LinearWeights& d_layer) {
  runner_.run({Operation::LinearBackward,
               2 * (x.size() + before_gelu.size() + layer.bias.size()) + 3 * layer.weights.size() +
                   dy.size(),
               reference::linear_backward(x, layer, before_gelu, dy, dx, d_layer)},
              x.data, layer.weights.data, before_gelu.data, dy.data, dx.data, d_layer.weights.data,
              d_layer.bias.data, x.rows, x.cols, dy.cols);
}

void Kernels::norm_backward(Matrix x, const NormWeights& norm, Matrix dy, Matrix dx,
                            const NormWeights& d_norm) {
  runner_.run({Operation::NormBackward, 4 * x.size() + 5 * norm.gain.size(),
               reference::norm_backward(x, norm, dy, dx, d_norm)},
              x.data, norm.gain.data, dy.data, dx.data, d_norm.gain.data, d_norm.bias.data, x.rows,
              x.cols);
}

void Kernels::key_gradients(const Heads& heads, const Attended& attended, Matrix d_out,
                            const Heads& d) {
  runner_.run({Operation::KeyGradients, 7 * d_out.size() + attended.lse.size(),
               reference::key_gradients(heads, attended, d_out, d)},
              heads.q().data, heads.k().data, heads.v().data, attended.out.data, attended.lse.data,
              d_out.data, d.k().data, d.v().data, heads.count(), 1, heads.length, d_out.cols);
}

void Kernels::query_gradients(const Heads& heads, const Attended& attended, Matrix d_out,
                              const Heads& d) {
  runner_.run({Operation::QueryGradients, 6 * d_out.size() + attended.lse.size(),
               reference::query_gradients(heads, attended, d_out, d)},
              heads.q().data, heads.k().data, heads.v().data, attended.out.data, attended.lse.data,
              d_out.data, d.q().data, heads.count(), heads.length, d_out.cols);
}

void Kernels::embed_backward(Indices tokens, Matrix dy, const Tables& d_tables, int sequences) {
  runner_.run({Operation::EmbedBackward, 3 * dy.size() + 2 * dy.size() / sequences,
               reference::embed_backward(tokens, dy, d_tables, sequences)},
              tokens.data, dy.data, d_tables.tokens.data, d_tables.positions.data, sequences,
              dy.rows / sequences, dy.cols);
}

void Kernels::adamw(const AdamwArrays& arrays, const AdamwStep& step) {
  const size_t count = arrays.parameters.size();
  runner_.run({Operation::Adamw, 7 * count, reference::adamw(arrays, step)}, arrays.parameters.data,
              arrays.gradients.data, arrays.means.data, arrays.squares.data, count, step.rate,
              step.decay, step.number);
}

}  // namespace lab::capstone
