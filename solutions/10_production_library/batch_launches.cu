// A batch of images, mirrored and scaled in one launch.
//
// Vertical fusion multiplies the pixel between its load and its store. Horizontal fusion numbers
// the pixels of all the images together, so that no block is left part empty by a small image.
#include <cstddef>

constexpr int kThreads = 128;

__global__ void augment(const float* in, const float* gains, const int* flips, float* out,
                        size_t total, int pixels, int width) {
  size_t i = blockIdx.x * size_t(kThreads) + threadIdx.x;
  if (i >= total) return;
  size_t image = i / pixels, x = i % width;
  size_t from = flips[image] != 0 ? i - x + (width - 1 - x) : i;
  out[i] = in[from] * gains[image];
}

void solve(const float* in, const float* gains, const int* flips, float* out, int images,
           int height, int width) {
  size_t total = size_t(images) * height * width;
  augment<<<(total + kThreads - 1) / kThreads, kThreads>>>(in, gains, flips, out, total,
                                                           height * width, width);
}
