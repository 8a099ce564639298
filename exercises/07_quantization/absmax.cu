// Write: absmax quantisation, in groups of 32.
//
// A group's scale is its largest magnitude / 127, and a value's code is
// rintf(value / scale). A group of zeros has the scale 0, and codes of 0. The
// last group may be short.
#include <cstdint>

constexpr int kThreads = 256;

__global__ void quantise(const float* in, int8_t* codes, float* scales, int n) {
  // TODO: find the group's scale, then this thread's code.
}

void solve(const float* in, int8_t* codes, float* scales, int n) {
  quantise<<<(n + kThreads - 1) / kThreads, kThreads>>>(in, codes, scales, n);
}
