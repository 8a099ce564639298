// Do the whole formula while the value is in a register.
//
// The arithmetic is the same, but memory sees one load and one store for each element, not 18.
// Still slow: a thread asks for four bytes and then waits, so too few bytes are on their way.
#include <cmath>
#include <cstddef>

constexpr int kThreads = 256;

// Every literal ends in f. One that did not would turn the arithmetic around it into fp64.
__device__ float gelu(float x) {
  return 0.5f * x * (1.0f + tanhf(0.79788456f * (x + 0.044715f * x * x * x)));
}

__global__ void gelu_all(const float* in, float* out, size_t n) {
  size_t i = blockIdx.x * size_t(kThreads) + threadIdx.x;
  if (i < n) out[i] = gelu(in[i]);
}

void solve(const float* in, float* out, size_t n) {
  gelu_all<<<(n + kThreads - 1) / kThreads, kThreads>>>(in, out, n);
}
