// Optimise: two launches for every image of a batch.
//
// Each image (height x width) is mirrored left to right if its entry in `flips`
// is not 0, and multiplied by its entry in `gains`. Keep it right, and bring
// the whole batch down to one launch that stores each pixel once.
#include <cstddef>

constexpr int kThreads = 128;

__global__ void mirror(const float* in, const int* flip, float* out, int pixels, int width) {
  int i = blockIdx.x * kThreads + threadIdx.x, x = i % width;
  if (i < pixels) out[i] = in[*flip != 0 ? i - x + (width - 1 - x) : i];
}

__global__ void multiply(float* image, const float* gain, int pixels) {
  int i = blockIdx.x * kThreads + threadIdx.x;
  if (i < pixels) image[i] *= *gain;
}

void solve(const float* in, const float* gains, const int* flips, float* out, int images,
           int height, int width) {
  int pixels = height * width, blocks = (pixels + kThreads - 1) / kThreads;
  // TODO: fuse the two kernels, and then fuse the loop.
  for (size_t n = 0; n < images; ++n) {
    mirror<<<blocks, kThreads>>>(in + n * pixels, flips + n, out + n * pixels, pixels, width);
    multiply<<<blocks, kThreads>>>(out + n * pixels, gains + n, pixels);
  }
}
