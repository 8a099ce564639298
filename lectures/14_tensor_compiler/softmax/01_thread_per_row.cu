// A thread for each row: the textbook's three loops, unchanged.
//
// Subtracting the row's maximum changes nothing in the answer, and keeps exp from overflowing.
// Still slow: neighbouring lanes are a whole row apart, so each uses 4 bytes of a 32-byte sector,
// and 4,096 rows are too few threads to fill a GPU.
#include <cmath>

__global__ void softmax_by_thread(const float* in, float* out, int rows, int cols) {
  size_t row = blockIdx.x * size_t(blockDim.x) + threadIdx.x;
  if (row >= rows) return;
  in += row * cols;
  out += row * cols;

  float top = -INFINITY, total = 0;
  for (int c = 0; c < cols; ++c) top = fmaxf(top, in[c]);
  for (int c = 0; c < cols; ++c) total += expf(in[c] - top);
  for (int c = 0; c < cols; ++c) out[c] = expf(in[c] - top) / total;
}

void solve(const float* in, float* out, int rows, int cols) {
  softmax_by_thread<<<(rows - 1) / 32 + 1, 32>>>(in, out, rows, cols);
}
