// A LoRA layer as it is written: x W' + scale * (x A') B', with three products and an addition.
//
// The adapter's rank is small, so its arithmetic is a few percent of the whole.
// Still slow: its result is as large as the layer's, and is written, read back and added.
#include "../elementwise.cuh"
#include "../product.cuh"
#include "../scratch.cuh"

__global__ void add_scaled(const float* update, float scale, float* out, size_t n) {
  if (size_t i = element(); i < n) out[i] += scale * update[i];
}

void solve(const float* x, const float* w, const float* a, const float* b, float* out, float scale,
           int tokens, int inputs, int outputs, int rank) {
  size_t n = size_t(tokens) * outputs;
  float* update = scratch(n + size_t(tokens) * rank);
  float* narrow = update + n;
  product(x, w, out, tokens, inputs, outputs);
  product(x, a, narrow, tokens, inputs, rank);
  product(narrow, b, update, tokens, rank, outputs);
  add_scaled<<<blocks_for(n), kThreads>>>(update, scale, out, n);
}
