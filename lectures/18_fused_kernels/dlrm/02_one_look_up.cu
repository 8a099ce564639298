// Fuse sideways: one launch looks up all 26 tables, and writes where the stack would have.
//
// Still slow: the vectors, and all 729 of their dot products, still go through memory.
// lab: needs batch <= 262144
#include "interaction.cuh"

__global__ void look_up_all(const float* bottom, const float* tables, const int* ids,
                            float* stacked, size_t batch, size_t rows) {
  size_t i = element(), sample = i / (kVectors * kWidth);
  if (sample >= batch) return;
  int table = int(i / kWidth % kVectors) - 1;
  const float* from = table < 0 ? bottom + sample * kWidth
                                : tables + (table * rows + ids[sample * kTables + table]) * kWidth;
  stacked[i] = from[i % kWidth];
}

void solve(const float* dense, const int* ids, const float* tables, const float* w1,
           const float* w2, const float* w3, const float* w4, float* out, int batch, int rows) {
  const Activations a(batch);
  bottom_mlp(dense, w1, w2, a, batch);
  size_t n = size_t(batch) * kVectors * kWidth;
  look_up_all<<<blocks_for(n), kThreads>>>(a.bottom, tables, ids, a.stacked, batch, rows);
  interact(a, batch);
  top_mlp(w3, w4, a, out, batch);
}
