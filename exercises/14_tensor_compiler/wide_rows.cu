// Fix: a block as wide as the row.
//
// Divide each row by its largest magnitude, which is never 0. This is a Triton
// kernel carried over line by line, and it works up to 1,024 columns. Make it
// work at any width.
#include <cmath>

__global__ void scale_rows(const float* in, float* out, int cols) {
  __shared__ float largest[1024];
  in += blockIdx.x * size_t(cols);
  out += blockIdx.x * size_t(cols);
  int t = threadIdx.x;

  largest[t] = t < cols ? fabsf(in[t]) : 0;
  for (int stride = blockDim.x / 2; stride >= 1; stride /= 2) {
    __syncthreads();
    if (t < stride) largest[t] = fmaxf(largest[t], largest[t + stride]);
  }
  __syncthreads();
  if (t < cols) out[t] = in[t] / largest[0];
}

void solve(const float* in, float* out, int rows, int cols) {
  int block = 32;
  while (block < cols) block *= 2;  // triton.next_power_of_2(cols)
  scale_rows<<<rows, block>>>(in, out, cols);
}
