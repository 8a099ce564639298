// SwiGLU, a warp for each output.
//
// The two products share their loads of x, and meet in registers: one launch in place of four, and
// one array written in place of four. The lanes walk along a row, so the loads coalesce.
#include <cmath>

// Every lane gets the sum.
__device__ float warp_sum(float value) {
  for (int flip = 16; flip >= 1; flip /= 2) value += __shfl_xor_sync(0xffffffff, value, flip);
  return value;
}

__global__ void swiglu(const float* x, const float* gate, const float* up, float* out, int inputs,
                       int hidden) {
  const size_t j = blockIdx.x, token = blockIdx.y;
  const int lane = threadIdx.x;
  float g = 0, u = 0;
  for (int k = lane; k < inputs; k += 32) {
    float value = x[token * inputs + k];
    g += value * gate[j * inputs + k];
    u += value * up[j * inputs + k];
  }
  g = warp_sum(g);
  u = warp_sum(u);
  if (lane == 0) out[token * hidden + j] = g / (1 + expf(-g)) * u;
}

void solve(const float* x, const float* gate, const float* up, float* out, int tokens, int inputs,
           int hidden) {
  swiglu<<<dim3(hidden, tokens), 32>>>(x, gate, up, out, inputs, hidden);
}
