// Layer norm's backward pass. A row's gradient loses its mean, since shifting a row changes
// nothing; and loses its part along the normed row, since stretching it changes nothing either.
//
// A warp takes a row, and saves its mean and scale for a second kernel, which goes down the
// columns.
#include <cmath>
#include <cstddef>

#include "device/scratch.cuh"

constexpr int kThreads = 64, kSlice = 32;

__device__ float warp_mean(float value, int cols) {
  for (int flip = 16; flip >= 1; flip /= 2) value += __shfl_xor_sync(0xffffffff, value, flip);
  return value / cols;
}

__global__ void along_rows(const float* x, const float* gain, const float* dy, float* dx,
                           float2* saved, int cols) {
  size_t start = blockIdx.x * size_t(cols);
  x += start, dy += start, dx += start;
  float total = 0, squares = 0, plain = 0, weighted = 0;
  for (int c = threadIdx.x; c < cols; c += 32) total += x[c];
  float mean = warp_mean(total, cols);
  for (int c = threadIdx.x; c < cols; c += 32) {
    float centred = x[c] - mean, pull = dy[c] * gain[c];
    squares += centred * centred;
    plain += pull;
    weighted += pull * centred;
  }
  float scale = rsqrtf(warp_mean(squares, cols) + 1e-5f);
  float shift = warp_mean(plain, cols), stretch = warp_mean(weighted, cols) * scale;
  for (int c = threadIdx.x; c < cols; c += 32)
    dx[c] += scale * (dy[c] * gain[c] - shift - (x[c] - mean) * scale * stretch);
  if (threadIdx.x == 0) saved[blockIdx.x] = {mean, scale};
}

__global__ void down_columns(const float* x, const float* dy, const float2* saved, float* dgain,
                             float* dbias, int rows, int cols) {
  int c = blockIdx.y * kThreads + threadIdx.x;
  if (c >= cols) return;
  int first = blockIdx.x * kSlice, end = min(first + kSlice, rows);
  float gain_sum = 0, bias_sum = 0;
  for (size_t r = first; r < end; ++r) {
    auto [mean, scale] = saved[r];
    gain_sum += dy[r * cols + c] * (x[r * cols + c] - mean) * scale;
    bias_sum += dy[r * cols + c];
  }
  atomicAdd(&dgain[c], gain_sum);
  atomicAdd(&dbias[c], bias_sum);
}

void solve(const float* x, const float* gain, const float* dy, float* dx, float* dgain,
           float* dbias, int rows, int cols) {
  static lab::Scratch<float2> scratch;
  float2* saved = scratch.reserve(rows);
  along_rows<<<rows, 32>>>(x, gain, dy, dx, saved, cols);
  dim3 grid((rows + kSlice - 1) / kSlice, (cols + kThreads - 1) / kThreads);
  down_columns<<<grid, kThreads>>>(x, dy, saved, dgain, dbias, rows, cols);
}
