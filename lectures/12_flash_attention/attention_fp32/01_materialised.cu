// Write the formula down: scores, softmax, and a weighted sum of the values.
//
// Three kernels, in materialised.cuh, pass a queries x keys matrix for each head between them.
// Still slow: that matrix grows with the square of the length, and crosses the memory bus 4 times.
// lab: needs keys <= 8192
#include "../materialised.cuh"
#include "device/scratch.cuh"

void solve(const float* q, const float* k, const float* v, float* out, float* lse, int batch,
           int heads, int queries, int keys, int d, int causal) {
  Attention<float> all{q, k, v, out, lse, batch * heads, queries, keys, d, causal != 0};
  static lab::Scratch<float> scratch;
  unsigned rows = all.heads * queries;
  float* scores = scratch.reserve(size_t(rows) * keys);
  score<<<rows, 128>>>(all, scores);
  softmax<<<rows, 32>>>(all, scores);
  mix_values<<<rows, d>>>(all, scores);
}
