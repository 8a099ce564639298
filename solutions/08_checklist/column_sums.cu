// Column sums whose warps read along the rows.
#include <cstddef>

constexpr int kThreads = 128;

// One thread for each column. A single thread jumps a whole row at each step, which does no harm:
// what counts is where the 32 lanes are at the same step, and they are side by side.
// A tall, narrow matrix has too few columns to fill a card; there, share out the rows as well.
__global__ void column_sums(const float* in, float* out, int rows, int cols) {
  int col = blockIdx.x * kThreads + threadIdx.x;
  if (col >= cols) return;

  float sum = 0;
  for (size_t row = 0; row < rows; ++row) sum += in[row * cols + col];
  out[col] = sum;
}

void solve(const float* in, float* out, int rows, int cols) {
  column_sums<<<(cols + kThreads - 1) / kThreads, kThreads>>>(in, out, rows, cols);
}
