// Forget the rows: the matrix is one long array.
//
// Squaring does not care where a row ends. Now each warp reads 128 aligned bytes in one run, and
// only the last block has idle threads.
// Still slow: a thread asks for 4 bytes and then waits, so too few bytes are on their way.
#include <cstddef>

constexpr int kThreads = 256;

__global__ void square_flat(const float* in, float* out, size_t n) {
  size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x;
  if (i >= n) return;
  float x = in[i];
  out[i] = x * x;
}

void solve(const float* in, float* out, int rows, int cols) {
  size_t n = size_t(rows) * cols;
  square_flat<<<(n + kThreads - 1) / kThreads, kThreads>>>(in, out, n);
}
