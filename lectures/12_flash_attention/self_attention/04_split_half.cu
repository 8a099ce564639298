// Split each number into two halves in place of two TF32s.
//
// A half has as many bits of fraction as TF32, in half the bytes, and the tensor cores multiply it
// twice as fast. What it lacks is range, so each array is scaled first: see halves.cuh.
// Still slow: the attention between the projections is plain fp32, and is now the largest part.
// lab: needs cublasLt, sm_80
#include "../half_projections.cuh"
#include "../heads_in_place.cuh"

__global__ void split_joined(Array joined, const Scales* scales, int width) {
  split_array(joined, width, 0, scales->of_qkv(width));
}

void solve(const float* x, const float* w_qkv, const float* b_qkv, const float* w_out,
           const float* b_out, float* out, int batch, int tokens, int width, int heads) {
  const auto attend = [=](const float* qkv, uint4* parts, const Scales* scales) {
    static lab::Scratch<float4> scratch;
    const size_t pieces = size_t(batch) * tokens * width / 8;
    float4* joined = scratch.reserve(2 * pieces);
    attend_heads(qkv, reinterpret_cast<float*>(joined), batch, tokens, width, heads);
    const unsigned blocks = (pieces - 1) / kSplitThreads + 1;
    split_joined<<<blocks, kSplitThreads>>>({joined, pieces, parts}, scales, width);
  };
  project_in_halves(x, w_qkv, b_qkv, w_out, b_out, out, batch * tokens, width, attend);
}
