// Load 32 weights at a time, and scale their sum.
//
// Still slow: each weight costs a shift, a mask, a subtraction, two conversions and a multiply, and
// four times its own bytes in x. The bytes are now so few that instructions are the limit.
#include "../row_per_warp.cuh"

__global__ void gemv(const uint32_t* weights, const bf16* scales, const bf16* x, bf16* y, int rows,
                     int cols) {
  const size_t row = my_row();
  if (row >= rows) return;
  float sum = 0;
  for (int first = 32 * threadIdx.x; first < cols; first += 32 * 32) {
    const auto words = Pack<uint32_t>::at(&weights[(row * cols + first) / 8]);
    float unscaled = 0;
    for (int w = 0; w < 4; ++w) {
      const auto in = Pack<bf16>::at(&x[first + 8 * w]);
      for (int i = 0; i < 8; ++i) {
        unscaled += float(int(words.values[w] >> 4 * i & 15) - 8) * float(in.values[i]);
      }
    }
    sum += unscaled * float(scales[(row * cols + first) / 128]);
  }
  finish_row(&y[row], sum);
}

void solve(const uint32_t* weights, const bf16* scales, const bf16* x, bf16* y, int rows,
           int cols) {
  gemv<<<blocks_for(rows), kRowBlock>>>(weights, scales, x, y, rows, cols);
}
