// The other project's kernel.
#pragma once

__global__ void reverse(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[n - 1 - i];
}

inline void solve(const float* in, float* out, int n) {
  reverse<<<(n + 255) / 256, 256>>>(in, out, n);
}
