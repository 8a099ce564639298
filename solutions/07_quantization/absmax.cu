// Absmax quantisation in groups of 32: a group is a warp, and each value is read once.
#include <cstdint>

constexpr int kThreads = 256;

__global__ void quantise(const float* in, int8_t* codes, float* scales, int n) {
  const int i = blockIdx.x * kThreads + threadIdx.x;
  // A lane past the end must stay for the shuffles, so it brings a zero.
  const float value = i < n ? in[i] : 0;
  float largest = fabsf(value);
  for (int flip = 16; flip >= 1; flip /= 2) {
    largest = fmaxf(largest, __shfl_xor_sync(0xffffffff, largest, flip));
  }
  if (i >= n) return;
  const float scale = largest / 127;
  if (i % 32 == 0) scales[i / 32] = scale;
  // A cast alone would cut towards zero, which doubles the error. And 0 / 0 is NaN.
  codes[i] = int8_t(scale > 0 ? rintf(value / scale) : 0);
}

void solve(const float* in, int8_t* codes, float* scales, int n) {
  quantise<<<(n + kThreads - 1) / kThreads, kThreads>>>(in, codes, scales, n);
}
