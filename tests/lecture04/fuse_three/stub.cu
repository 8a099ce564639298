// Optimise: three kernels that pass their results through memory.
//
// out[i] = max(x[i] * gate[i], 0) + skip[i], and this gets it right. Keep it
// right with one launch that, for n = 4,096, loads at most 1,700 sectors and
// stores at most 600.
#include <cmath>

constexpr int kThreads = 256;

// TODO: which of these loads and stores does the answer really need?
__global__ void multiply(const float* x, const float* gate, float* out, int n) {
  int i = blockIdx.x * kThreads + threadIdx.x;
  if (i < n) out[i] = x[i] * gate[i];
}

__global__ void relu(float* out, int n) {
  int i = blockIdx.x * kThreads + threadIdx.x;
  if (i < n) out[i] = fmaxf(out[i], 0.0f);
}

__global__ void add(const float* skip, float* out, int n) {
  int i = blockIdx.x * kThreads + threadIdx.x;
  if (i < n) out[i] += skip[i];
}

void solve(const float* x, const float* gate, const float* skip, float* out, int n) {
  int blocks = (n + kThreads - 1) / kThreads;
  multiply<<<blocks, kThreads>>>(x, gate, out, n);
  relu<<<blocks, kThreads>>>(out, n);
  add<<<blocks, kThreads>>>(skip, out, n);
}
