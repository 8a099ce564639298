// A sepia filter: one thread for each pixel, three bytes in and three out.
#include <cstddef>

constexpr int kThreads = 256;

__global__ void sepia(const unsigned char* rgb, unsigned char* out, size_t pixels) {
  size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x;
  if (i >= pixels) return;
  float r = rgb[3 * i], g = rgb[3 * i + 1], b = rgb[3 * i + 2];

  // The first two rows of weights add up to more than 1, so a bright pixel would not fit a byte.
  out[3 * i] = fminf(0.393f * r + 0.769f * g + 0.189f * b, 255);
  out[3 * i + 1] = fminf(0.349f * r + 0.686f * g + 0.168f * b, 255);
  out[3 * i + 2] = 0.272f * r + 0.534f * g + 0.131f * b;
}

void solve(const unsigned char* rgb, unsigned char* out, int width, int height) {
  size_t pixels = size_t(width) * height;
  sepia<<<(pixels + kThreads - 1) / kThreads, kThreads>>>(rgb, out, pixels);
}
