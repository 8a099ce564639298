// Give each element of the matrix a thread, in blocks of 16 x 16.
//
// The grid has the shape of the data, which is the natural first try.
// Wasteful: a warp of 32 threads reads two short runs from two rows, and blocks hang over the
// right and bottom edges.
// A grid is at most 65,535 blocks high, so:
// lab: needs rows <= 1048560
#include <cstddef>

constexpr int kSide = 16;

__global__ void square_2d(const float* in, float* out, int rows, int cols) {
  size_t col = blockIdx.x * blockDim.x + threadIdx.x;
  size_t row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= rows || col >= cols) return;
  float x = in[row * cols + col];
  out[row * cols + col] = x * x;
}

void solve(const float* in, float* out, int rows, int cols) {
  dim3 block(kSide, kSide);
  dim3 grid((cols - 1) / kSide + 1, (rows - 1) / kSide + 1);  // rounded up
  square_2d<<<grid, block>>>(in, out, rows, cols);
}
