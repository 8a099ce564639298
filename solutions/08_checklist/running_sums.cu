// Running sums along rows, with every lane of a warp in a bank of its own.
#include <cstddef>

constexpr int kWidth = 32;
constexpr int kRows = 64;  // for each block, and a thread for each

__global__ void running_sums(const float* in, float* out, int rows) {
  // With rows of 33 words, tile[t][col] is in bank (t + col) % 32. The lanes differ in t while they
  // add and in col while they copy, so they never meet.
  __shared__ float tile[kRows][kWidth + 1];
  size_t first = blockIdx.x * size_t(kRows) * kWidth;
  int count = min(kRows, rows - int(blockIdx.x) * kRows);
  int t = threadIdx.x;

  for (int i = t; i < count * kWidth; i += kRows) tile[i / kWidth][i % kWidth] = in[first + i];
  __syncthreads();  // a thread's row was loaded by other threads

  if (t < count) {
    for (int col = 1; col < kWidth; ++col) tile[t][col] += tile[t][col - 1];
  }
  __syncthreads();  // and other threads will store it

  for (int i = t; i < count * kWidth; i += kRows) out[first + i] = tile[i / kWidth][i % kWidth];
}

void solve(const float* in, float* out, int rows) {
  running_sums<<<(rows + kRows - 1) / kRows, kRows>>>(in, out, rows);
}
