// Let threadIdx.x pick the column.
//
// Now a warp's 32 floats are neighbours: four sectors, with every byte used.
// Still slow: each thread has only 4 bytes of the matrix in flight.
// lab: needs rows <= 524280
#include <cstddef>

__global__ void add_bias(const float* in, const float* bias, float* out, int rows, int cols) {
  size_t col = blockIdx.x * blockDim.x + threadIdx.x;
  size_t row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && col < cols) out[row * cols + col] = in[row * cols + col] + bias[col];
}

void solve(const float* in, const float* bias, float* out, int rows, int cols) {
  dim3 block(32, 8), grid((cols - 1) / block.x + 1, (rows - 1) / block.y + 1);
  add_bias<<<grid, block>>>(in, bias, out, rows, cols);
}
