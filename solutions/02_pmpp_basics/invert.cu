// The negative of an RGBA picture, with a thread on each pixel.
#include <cstddef>

__global__ void invert(const unsigned char* in, unsigned char* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  size_t first = 4 * (size_t(y) * width + x);  // y whole rows and x pixels, at four bytes each
  for (int c = 0; c < 4; ++c) {
    unsigned char value = in[first + c];
    out[first + c] =
        c == 3 ? value : 255 - value;  // `out` starts as garbage, so alpha is written too
  }
}

void solve(const unsigned char* in, unsigned char* out, int width, int height) {
  dim3 block(32, 8);
  dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  invert<<<grid, block>>>(in, out, width, height);
}
