// A mirror for pictures of any shape.
//
// Arrays are described as (height, width), but CUDA's dim3 is (x, y): the other way round. On a
// square picture the mix-up cannot show, so never test on one alone.
#include <cstddef>

__global__ void mirror(const unsigned char* in, unsigned char* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  size_t row = size_t(y) * width;  // each row above this one is `width` long
  out[row + x] = in[row + (width - 1 - x)];
}

void solve(const unsigned char* in, unsigned char* out, int width, int height) {
  dim3 block(16, 16);
  dim3 grid((width + 15) / 16, (height + 15) / 16);  // x runs across, so the width comes first
  mirror<<<grid, block>>>(in, out, width, height);
}
