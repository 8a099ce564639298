// Each row's share of its total, with every read ordered after the write that it depends on.
#include <cstddef>

constexpr int kThreads = 128;

__global__ void normalise(const float* in, float* out, int cols) {
  __shared__ float partial[kThreads];
  size_t row = blockIdx.x * size_t(cols);
  int t = threadIdx.x;

  float mine = 0;
  for (int c = t; c < cols; c += kThreads) mine += in[row + c];
  partial[t] = mine;
  __syncthreads();

  for (int stride = kThreads / 2; stride >= 32; stride /= 2) {
    if (t < stride) partial[t] += partial[t + stride];
    __syncthreads();
  }
  // The lanes of a warp need not run in step, and the compiler may keep partial[t] in a register
  // throughout. __syncwarp rules out both.
  for (int stride = 16; stride >= 1; stride /= 2) {
    if (t < stride) partial[t] += partial[t + stride];
    __syncwarp();
  }
  __syncthreads();  // the other warps must wait for the total

  for (int c = t; c < cols; c += kThreads) out[row + c] = in[row + c] / partial[0];
}

void solve(const float* in, float* out, int rows, int cols) {
  normalise<<<rows, kThreads>>>(in, out, cols);
}
