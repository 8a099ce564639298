// SiLU, with one 16-byte load and one 16-byte store for each thread.
#include <cmath>
#include <cstddef>

constexpr int kThreads = 256;

// expf and 1.0f keep it in fp32. Far below zero, expf gives infinity and the result is 0.
__device__ float silu(float x) { return x / (1.0f + expf(-x)); }

__global__ void silu_all(const float* in, float* out, size_t n) {
  size_t i = blockIdx.x * size_t(kThreads) + threadIdx.x;
  if (i < n / 4) {
    float4 v = reinterpret_cast<const float4*>(in)[i];
    reinterpret_cast<float4*>(out)[i] = make_float4(silu(v.x), silu(v.y), silu(v.z), silu(v.w));
  }
  size_t spare = n / 4 * 4 + i;  // the first threads also take the up to three left over
  if (spare < n) out[spare] = silu(in[spare]);
}

void solve(const float* in, float* out, size_t n) {
  silu_all<<<(n - 1) / (4 * kThreads) + 1, kThreads>>>(in, out, n);
}
