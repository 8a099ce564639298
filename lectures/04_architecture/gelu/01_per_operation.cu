// One kernel for each operation, as a tensor library runs a formula that you type out.
//
// Every kernel here is coalesced and fills the GPU.
// Slow: each one reads a whole array from memory and writes one back, to do next to nothing.
#include <cmath>
#include <cstddef>

constexpr int kThreads = 256;

__device__ size_t element() { return blockIdx.x * size_t(kThreads) + threadIdx.x; }

__global__ void cube(const float* x, float* y, size_t n) {
  if (size_t i = element(); i < n) {
    float value = x[i];
    y[i] = value * value * value;
  }
}

__global__ void scale(float factor, float* y, size_t n) {
  if (size_t i = element(); i < n) y[i] *= factor;
}

__global__ void shift(float offset, float* y, size_t n) {
  if (size_t i = element(); i < n) y[i] += offset;
}

__global__ void add(const float* x, float* y, size_t n) {
  if (size_t i = element(); i < n) y[i] += x[i];
}

__global__ void multiply(const float* x, float* y, size_t n) {
  if (size_t i = element(); i < n) y[i] *= x[i];
}

__global__ void apply_tanh(float* y, size_t n) {
  if (size_t i = element(); i < n) y[i] = tanhf(y[i]);
}

void solve(const float* in, float* out, size_t n) {
  size_t blocks = (n + kThreads - 1) / kThreads;
  cube<<<blocks, kThreads>>>(in, out, n);
  scale<<<blocks, kThreads>>>(0.044715f, out, n);
  add<<<blocks, kThreads>>>(in, out, n);
  scale<<<blocks, kThreads>>>(0.79788456f, out, n);  // the square root of 2 / pi
  apply_tanh<<<blocks, kThreads>>>(out, n);
  shift<<<blocks, kThreads>>>(1.0f, out, n);
  multiply<<<blocks, kThreads>>>(in, out, n);
  scale<<<blocks, kThreads>>>(0.5f, out, n);
}
