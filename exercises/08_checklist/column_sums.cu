// Optimise: column sums that fetch eight times what they use.
//
// out[c] is the sum of column c of a rows x cols matrix, and this kernel gets
// it right. Keep it right, and bring 128 rows of 256 values down to at most
// 5,120 load sectors. The matrix itself fills 4,096.
#include <cstddef>

// One warp for each column.
__global__ void column_sums(const float* in, float* out, int rows, int cols) {
  int col = blockIdx.x;

  // TODO: how far apart are the addresses of neighbouring lanes?
  float sum = 0;
  for (size_t row = threadIdx.x; row < rows; row += 32) sum += in[row * cols + col];

  for (int offset = 16; offset >= 1; offset /= 2) sum += __shfl_down_sync(0xffffffff, sum, offset);
  if (threadIdx.x == 0) out[col] = sum;
}

void solve(const float* in, float* out, int rows, int cols) {
  column_sums<<<cols, 32>>>(in, out, rows, cols);
}
