#include "gpt2/kernels/operations.hpp"

namespace lab::capstone {

const std::vector<OperationFacts>& all_operations() {
  static const std::vector<OperationFacts> kAll{
      {Operation::Embed, "embedding", "40/embed", true, true,
       "const int* tokens, const int* positions, const float* token_table, "
       "const float* position_table, float* out, int count, int width"},
      {Operation::LayerNorm, "layer norm", "14/layer_norm", true, true,
       "const float* x, const float* gain, const float* bias, float* out, int rows, int cols"},
      {Operation::Linear, "linear", "40/linear", true, true,
       "const float* x, const float* weights, const float* bias, float* y, int tokens, "
       "int inputs, int outputs, bool with_gelu"},
      {Operation::Append, "KV cache", "40/append", true, false,
       "const float* qkv, const int* sequences, const int* positions, const int* table, "
       "float* keys, float* values, int tokens, int heads, int d, int table_width"},
      {Operation::CachedAttention, "attention", "40/decode_attention", true, false,
       "const float* qkv, const int* sequences, const int* positions, const int* table, "
       "const float* keys, const float* values, float* out, int tokens, int heads, int d, "
       "int table_width"},
      {Operation::SwapHeads, "heads apart", "49/swap_heads", false, true,
       "const float* in, float* out, int batch, int length, int parts, int heads, int d, "
       "bool back"},
      {Operation::Attention, "attention", "49/causal_attention", false, true,
       "const float* q, const float* k, const float* v, float* out, float* lse, int heads, "
       "int tokens, int d"},
      {Operation::Add, "residual", "02/saxpy", true, true,
       "float a, const float* x, float* y, size_t n"},
      {Operation::TopK, "top-k", "40/top_k", true, false,
       "const float* logits, float* values, int* indices, int rows, int vocabulary, int k"},
      {Operation::Loss, "loss", "28/fused_loss", false, true,
       "float* logits, const int* targets, float* losses, int rows, int vocabulary, float scale, "
       "float smoothing"},
      {Operation::LinearBackward, "linear, back", "28/dense_backward", false, true,
       "const float* x, const float* weights, const float* z, float* dy, float* dx, "
       "float* dweights, float* dbias, int tokens, int inputs, int outputs"},
      {Operation::NormBackward, "norm, back", "49/norm_backward", false, true,
       "const float* x, const float* gain, const float* dy, float* dx, float* dgain, "
       "float* dbias, int rows, int cols"},
      {Operation::KeyGradients, "dK and dV", "36/dk_dv", false, true,
       "const float* q, const float* k, const float* v, const float* out, const float* lse, "
       "const float* d_out, float* dk, float* dv, int heads, int group, int tokens, int d"},
      {Operation::QueryGradients, "dQ", "36/missing_mask", false, true,
       "const float* q, const float* k, const float* v, const float* out, const float* lse, "
       "const float* d_out, float* dq, int heads, int tokens, int d"},
      {Operation::EmbedBackward, "embedding, back", "28/embedding_race", false, true,
       "const int* tokens, const float* dy, float* dtokens, float* dpositions, int batch, "
       "int length, int width"},
      {Operation::Adamw, "AdamW", "49/adamw_step", false, true,
       "float* parameters, const float* gradients, float* means, float* squares, size_t n, "
       "float rate, float decay, int step"},
  };
  return kAll;
}

}  // namespace lab::capstone
