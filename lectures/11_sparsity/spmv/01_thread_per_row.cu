// Store only what is not zero, and give each row to a thread.
//
// Still slow: neighbouring lanes walk different rows, so each load touches 32 sectors, and the
// warp runs for as long as its longest row.
constexpr int kThreads = 128;

__global__ void spmv(const int* starts, const int* columns, const float* values, const float* x,
                     float* y, int rows) {
  const int row = blockIdx.x * kThreads + threadIdx.x;
  if (row >= rows) return;
  float sum = 0;
  for (int i = starts[row], end = starts[row + 1]; i < end; ++i) sum += values[i] * x[columns[i]];
  y[row] = sum;
}

void solve(const int* starts, const int* columns, const float* values, const float* x, float* y,
           int rows, int /*cols*/, int /*entries*/) {
  spmv<<<(rows + kThreads - 1) / kThreads, kThreads>>>(starts, columns, values, x, y, rows);
}
