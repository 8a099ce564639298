// 8 bits for each weight, and one scale for each row.
//
// The codes become floats in registers, and never in memory. The scale is the same all along the
// row, so it multiplies the sum, once.
// Still slow: half the bytes are gone, and half of the rest can go.
#include "../row_per_warp.cuh"

__global__ void gemv(const int8_t* weights, const bf16* scales, const bf16* x, bf16* y, int rows,
                     int cols) {
  const size_t row = my_row();
  if (row >= rows) return;
  float sum = 0;
#pragma unroll 4
  for (int first = 16 * threadIdx.x; first < cols; first += 16 * 32) {
    const auto codes = Pack<int8_t>::at(&weights[row * cols + first]);
    const Pack<bf16> in[2] = {Pack<bf16>::at(&x[first]), Pack<bf16>::at(&x[first + 8])};
    for (int i = 0; i < 16; ++i) sum += float(codes.values[i]) * float(in[i / 8].values[i % 8]);
  }
  finish_row(&y[row], sum * float(scales[row]));
}

void solve(const int8_t* weights, const bf16* scales, const bf16* x, bf16* y, int rows, int cols) {
  gemv<<<blocks_for(rows), kRowBlock>>>(weights, scales, x, y, rows, cols);
}
