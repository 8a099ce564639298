// Give each row to a warp.
//
// The lanes take neighbouring entries, so values and columns are read in whole sectors. The reads
// of x are still scattered, and only the cache can help them. On rows of a few entries most lanes
// idle, and the last rung is the better one.
constexpr int kWarps = 4;

__global__ void spmv(const int* starts, const int* columns, const float* values, const float* x,
                     float* y, int rows) {
  const int row = blockIdx.x * kWarps + threadIdx.y;
  if (row >= rows) return;  // a whole warp leaves, so the shuffles below have all their lanes
  float sum = 0;
  for (unsigned i = starts[row] + threadIdx.x, end = starts[row + 1]; i < end; i += 32) {
    sum += values[i] * x[columns[i]];
  }
  for (int offset = 16; offset >= 1; offset /= 2) sum += __shfl_down_sync(0xffffffff, sum, offset);
  if (threadIdx.x == 0) y[row] = sum;
}

void solve(const int* starts, const int* columns, const float* values, const float* x, float* y,
           int rows, int /*cols*/, int /*entries*/) {
  spmv<<<(rows + kWarps - 1) / kWarps, dim3(32, kWarps)>>>(starts, columns, values, x, y, rows);
}
