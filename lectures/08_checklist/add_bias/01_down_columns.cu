// Let threadIdx.x pick the row, as (x, y) and [row][col] seem to suggest.
//
// Slow: the lanes of a warp differ in threadIdx.x, so their elements lie a whole row apart. Memory
// moves in sectors of 32 bytes, and each lane asks for a sector of its own to use 4 bytes of it.
// lab: needs cols <= 524280
#include <cstddef>

__global__ void add_bias(const float* in, const float* bias, float* out, int rows, int cols) {
  size_t row = blockIdx.x * blockDim.x + threadIdx.x;
  size_t col = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && col < cols) out[row * cols + col] = in[row * cols + col] + bias[col];
}

void solve(const float* in, const float* bias, float* out, int rows, int cols) {
  dim3 block(32, 8), grid((rows - 1) / block.x + 1, (cols - 1) / block.y + 1);
  add_bias<<<grid, block>>>(in, bias, out, rows, cols);
}
