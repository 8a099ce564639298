// A Sobel filter, with a thread on each pixel.
#include <cstddef>

__global__ void sobel(const unsigned char* in, unsigned char* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  // The guard protects this thread's own pixel; clamping protects its neighbours.
  // The result is an int, because the sums go below 0 and above 255.
  auto at = [&](int dx, int dy) -> int {
    int col = min(max(x + dx, 0), width - 1);
    int row = min(max(y + dy, 0), height - 1);
    return in[size_t(row) * width + col];
  };
  int gx = at(1, -1) - at(-1, -1) + 2 * (at(1, 0) - at(-1, 0)) + at(1, 1) - at(-1, 1);
  int gy = at(-1, 1) - at(-1, -1) + 2 * (at(0, 1) - at(0, -1)) + at(1, 1) - at(1, -1);
  out[size_t(y) * width + x] = min(abs(gx) + abs(gy), 255);
}

void solve(const unsigned char* in, unsigned char* out, int width, int height) {
  dim3 block(32, 8);
  dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  sobel<<<grid, block>>>(in, out, width, height);
}
