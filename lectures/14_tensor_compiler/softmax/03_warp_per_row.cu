// A warp for each row: shuffles take the place of shared memory and of every barrier.
//
// That suits short rows, where the trees were most of the work.
// Still slow: the row is read three times, and on long rows so many are in progress at once that
// the caches have lost a row before its next pass.
#include "combine.cuh"

constexpr int kRowsPerBlock = 4;

__global__ void softmax_by_warp(const float* in, float* out, int rows, int cols) {
  size_t row = blockIdx.x * size_t(kRowsPerBlock) + threadIdx.y;
  if (row >= rows) return;  // a whole warp leaves, so no shuffle misses a lane
  in += row * cols;
  out += row * cols;

  float top = -INFINITY, total = 0;
  for (int c = threadIdx.x; c < cols; c += 32) top = fmaxf(top, in[c]);
  top = across_warp<Max>(top);
  for (int c = threadIdx.x; c < cols; c += 32) total += expf(in[c] - top);
  total = across_warp<Sum>(total);
  for (int c = threadIdx.x; c < cols; c += 32) out[c] = expf(in[c] - top) / total;
}

void solve(const float* in, float* out, int rows, int cols) {
  softmax_by_warp<<<(rows - 1) / kRowsPerBlock + 1, dim3(32, kRowsPerBlock)>>>(in, out, rows, cols);
}
