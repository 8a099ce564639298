// Leave the projections to cuBLAS, and write only the kernel that no library call covers.
//
// Still slow: true fp32 cannot use the tensor cores.
// lab: needs cublasLt
#include "../cublas_linear.cuh"
#include "../heads_in_place.cuh"

void solve(const float* x, const float* w_qkv, const float* b_qkv, const float* w_out,
           const float* b_out, float* out, int batch, int tokens, int width, int heads) {
  static lab::Scratch<float> for_qkv, for_joined;
  int rows = batch * tokens;
  float* qkv = for_qkv.reserve(size_t(rows) * 3 * width);
  float* joined = for_joined.reserve(size_t(rows) * width);
  cublas_linear(CUBLAS_COMPUTE_32F, x, w_qkv, b_qkv, qkv, rows, width, 3 * width);
  attend_heads(qkv, joined, batch, tokens, width, heads);
  cublas_linear(CUBLAS_COMPUTE_32F, joined, w_out, b_out, out, rows, width, width);
}
