// Ask for 16 bytes at a time.
//
// Memory is far away, and reaches its full rate only with megabytes in flight. The number of
// threads that a GPU holds is fixed, so each of them has to ask for more.
#include <cmath>
#include <cstddef>

constexpr int kThreads = 256;

__device__ float gelu(float x) {
  return 0.5f * x * (1.0f + tanhf(0.79788456f * (x + 0.044715f * x * x * x)));
}

__global__ void gelu_all(const float* in, float* out, size_t n) {
  const float4* in_quads = reinterpret_cast<const float4*>(in);  // cudaMalloc aligns to 256 bytes
  float4* out_quads = reinterpret_cast<float4*>(out);
  size_t i = blockIdx.x * size_t(kThreads) + threadIdx.x;

  if (i < n / 4) {
    float4 v = in_quads[i];
    out_quads[i] = make_float4(gelu(v.x), gelu(v.y), gelu(v.z), gelu(v.w));
  }
  if (i < n % 4) out[n - 1 - i] = gelu(in[n - 1 - i]);  // up to three are left over
}

void solve(const float* in, float* out, size_t n) {
  gelu_all<<<(n - 1) / (4 * kThreads) + 1, kThreads>>>(in, out, n);
}
