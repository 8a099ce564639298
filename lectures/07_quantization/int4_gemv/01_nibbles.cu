// 4 bits for each weight, and one scale for each 128.
//
// This is the format, spelled out: find the word, shift, mask, subtract 8, and scale.
// Still slow: three loads for every half a byte.
#include "../row_per_warp.cuh"

__global__ void gemv(const uint32_t* weights, const bf16* scales, const bf16* x, bf16* y, int rows,
                     int cols) {
  const size_t row = my_row();
  if (row >= rows) return;
  float sum = 0;
  for (int column = threadIdx.x; column < cols; column += 32) {
    const size_t i = row * cols + column;
    const int code = weights[i / 8] >> (i % 8 * 4) & 15;
    sum += float(code - 8) * float(scales[i / 128]) * float(x[column]);
  }
  finish_row(&y[row], sum);
}

void solve(const uint32_t* weights, const bf16* scales, const bf16* x, bf16* y, int rows,
           int cols) {
  gemv<<<blocks_for(rows), kRowBlock>>>(weights, scales, x, y, rows, cols);
}
