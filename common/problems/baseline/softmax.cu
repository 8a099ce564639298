// The plain way: one warp for each row, and three passes over it.
#include <cmath>

__global__ void softmax_rows(const float* in, float* out, int cols) {
  const float* scores = in + size_t(blockIdx.x) * cols;
  float* shares = out + size_t(blockIdx.x) * cols;

  float top = -INFINITY;
  for (int c = threadIdx.x; c < cols; c += 32) top = fmaxf(top, scores[c]);
  for (int flip = 1; flip < 32; flip *= 2) top = fmaxf(top, __shfl_xor_sync(~0u, top, flip));

  float total = 0;
  for (int c = threadIdx.x; c < cols; c += 32) total += expf(scores[c] - top);
  for (int flip = 1; flip < 32; flip *= 2) total += __shfl_xor_sync(~0u, total, flip);

  for (int c = threadIdx.x; c < cols; c += 32) shares[c] = expf(scores[c] - top) / total;
}

void solve(const float* in, float* out, int rows, int cols) {
  softmax_rows<<<rows, 32>>>(in, out, cols);
}
