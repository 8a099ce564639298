// DLRM as its model file reads: a look-up for each table, a stack, a batched product, a selection.
//
// Still slow: 33 launches, most of which only move data, and half the dot products are thrown away.
// lab: needs batch <= 262144
#include "interaction.cuh"

__global__ void look_up(const float* table, const int* ids, float* out, size_t batch) {
  size_t i = element(), sample = i / kWidth;
  if (sample < batch) out[i] = table[size_t(ids[sample * kTables]) * kWidth + i % kWidth];
}

__global__ void stack(const float* bottom, const float* embedded, float* stacked, size_t batch) {
  size_t i = element(), sample = i / (kVectors * kWidth);
  if (sample >= batch) return;
  int vector = i / kWidth % kVectors;
  const float* from = vector == 0 ? bottom : embedded + (vector - 1) * batch * kWidth;
  stacked[i] = from[sample * kWidth + i % kWidth];
}

void embed(const float* tables, const int* ids, const Activations& a, size_t batch, size_t rows) {
  for (int t = 0; t < kTables; ++t) {
    look_up<<<blocks_for(batch * kWidth), kThreads>>>(tables + t * rows * kWidth, ids + t,
                                                      a.embedded + t * batch * kWidth, batch);
  }
  stack<<<blocks_for(batch * kVectors * kWidth), kThreads>>>(a.bottom, a.embedded, a.stacked,
                                                             batch);
}

void solve(const float* dense, const int* ids, const float* tables, const float* w1,
           const float* w2, const float* w3, const float* w4, float* out, int batch, int rows) {
  const Activations a(batch);
  bottom_mlp(dense, w1, w2, a, batch);
  embed(tables, ids, a, batch, rows);
  interact(a, batch);
  top_mlp(w3, w4, a, out, batch);
}
