// The square of a view whose rows start `stride` floats apart, with a block for each row.
#include <cstddef>

constexpr int kThreads = 256;

__global__ void square(const float* in, float* out, int cols, int stride) {
  // What counts is not that one thread's addresses follow each other, but that those of a warp
  // do, at each step. Its 32 floats then fill four or five sectors, in place of touching 32.
  size_t row = blockIdx.x;
  for (int col = threadIdx.x; col < cols; col += kThreads) {
    float x = in[row * stride + col];
    out[row * cols + col] = x * x;
  }
}

void solve(const float* in, float* out, int rows, int cols, int stride) {
  square<<<rows, kThreads>>>(in, out, cols, stride);
}
