// Fix: each row's share of its total is sometimes wrong.
//
// Each row of `out` should be that row of `in`, divided by the row's sum. This
// kernel can give the right answer a thousand times on one GPU and fail on the
// next. Two barriers are missing. Grade it, and read what the emulator says.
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
  // Only one warp is left, and its lanes run in step. Don't they?
  for (int stride = 16; stride >= 1; stride /= 2) {
    if (t < stride) partial[t] += partial[t + stride];
  }

  for (int c = t; c < cols; c += kThreads) out[row + c] = in[row + c] / partial[0];
}

void solve(const float* in, float* out, int rows, int cols) {
  normalise<<<rows, kThreads>>>(in, out, cols);
}
