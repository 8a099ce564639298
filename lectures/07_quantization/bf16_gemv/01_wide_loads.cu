// The baseline: 16 bits for each weight.
//
// Each weight is read once and used once, so the time is the bytes over the memory's speed.
// Still slow: with well-formed loads there is nothing left to tune. Only fewer bytes can help.
#include "../row_per_warp.cuh"

__global__ void gemv(const bf16* weights, const bf16* x, bf16* y, int rows, int cols) {
  const size_t row = my_row();
  if (row >= rows) return;
  float sum = 0;
#pragma unroll 4
  for (int first = 8 * threadIdx.x; first < cols; first += 8 * 32) {
    const auto w = Pack<bf16>::at(&weights[row * cols + first]), in = Pack<bf16>::at(&x[first]);
    for (int i = 0; i < 8; ++i) sum += float(w.values[i]) * float(in.values[i]);
  }
  finish_row(&y[row], sum);
}

void solve(const bf16* weights, const bf16* x, bf16* y, int rows, int cols) {
  gemv<<<blocks_for(rows), kRowBlock>>>(weights, x, y, rows, cols);
}
