// A weighted sum of rows. A thread has two jobs, loading a weight and adding up a column, and each
// job has its own edge.
#include <cstddef>

constexpr int kTile = 64;

__global__ void blend(const float* in, const float* weights, float* out, int rows, int cols) {
  __shared__ float tile[kTile];
  int t = threadIdx.x, col = blockIdx.x * kTile + t;
  bool has_column = col < cols;  // a thread without one stays, as the others need its weight

  float sum = 0;
  for (int start = 0; start < rows; start += kTile) {
    int count = min(kTile, rows - start);  // the last tile may be short
    if (t < count) tile[t] = weights[start + t];
    __syncthreads();  // the tile must be full before anyone reads it
    if (has_column) {
      for (int j = 0; j < count; ++j) sum += tile[j] * in[size_t(start + j) * cols + col];
    }
    __syncthreads();  // and everyone must be done before it is overwritten
  }
  if (has_column) out[col] = sum;
}

void solve(const float* in, const float* weights, float* out, int rows, int cols) {
  blend<<<(cols + kTile - 1) / kTile, kTile>>>(in, weights, out, rows, cols);
}
