// Fix: a mirror that works only on square pictures.
//
// `out` should be the gray picture `in`, flipped left to right. Its author
// tried it on a 32 x 32 picture, and it was perfect. Two lines are wrong.
#include <cstddef>

__global__ void mirror(const unsigned char* in, unsigned char* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  size_t row = size_t(y) * height;
  out[row + x] = in[row + (width - 1 - x)];
}

void solve(const unsigned char* in, unsigned char* out, int width, int height) {
  dim3 block(16, 16);
  dim3 grid((height + 15) / 16, (width + 15) / 16);
  mirror<<<grid, block>>>(in, out, width, height);
}
