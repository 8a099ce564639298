// Three operations in one kernel. The values between them stay in a register, so an element costs
// three loads and one store, where it cost five and three.
#include <cmath>

constexpr int kThreads = 256;

__global__ void gated(const float* x, const float* gate, const float* skip, float* out, int n) {
  int i = blockIdx.x * kThreads + threadIdx.x;
  if (i < n) out[i] = fmaxf(x[i] * gate[i], 0.0f) + skip[i];
}

void solve(const float* x, const float* gate, const float* skip, float* out, int n) {
  gated<<<(n + kThreads - 1) / kThreads, kThreads>>>(x, gate, skip, out, n);
}
