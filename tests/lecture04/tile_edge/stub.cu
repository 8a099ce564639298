// Fix: a weighted sum of rows that is right only when the sizes are round.
//
// out[col] should be the sum of weights[row] * in[row][col] over all the rows.
// The weights pass through a shared tile. It works when rows and cols are both
// multiples of 64; each of the two edges has a mistake.
#include <cstddef>

constexpr int kTile = 64;

__global__ void blend(const float* in, const float* weights, float* out, int rows, int cols) {
  __shared__ float tile[kTile];
  int t = threadIdx.x, col = blockIdx.x * kTile + t;
  if (col >= cols) return;

  float sum = 0;
  for (int start = 0; start < rows; start += kTile) {
    tile[t] = weights[start + t];
    __syncthreads();
    for (int j = 0; j < kTile; ++j) sum += tile[j] * in[size_t(start + j) * cols + col];
    __syncthreads();
  }
  out[col] = sum;
}

void solve(const float* in, const float* weights, float* out, int rows, int cols) {
  blend<<<(cols + kTile - 1) / kTile, kTile>>>(in, weights, out, rows, cols);
}
