// Rows of any width, scaled to a largest magnitude of 1.
//
// Triton's block is a number of values, and its compiler gives each thread several. CUDA's block is
// a number of threads, at most 1,024, and a launch that asks for more fails. So fix the threads,
// and let each stride along the row.
#include <cmath>

constexpr int kThreads = 256;

__global__ void scale_rows(const float* in, float* out, int cols) {
  __shared__ float largest[kThreads];
  in += blockIdx.x * size_t(cols);
  out += blockIdx.x * size_t(cols);
  int t = threadIdx.x;

  float mine = 0;
  for (int c = t; c < cols; c += kThreads) mine = fmaxf(mine, fabsf(in[c]));
  largest[t] = mine;
  for (int stride = kThreads / 2; stride >= 1; stride /= 2) {
    __syncthreads();  // this step reads what other threads wrote in the last one
    if (t < stride) largest[t] = fmaxf(largest[t], largest[t + stride]);
  }
  __syncthreads();  // every thread reads the root
  for (int c = t; c < cols; c += kThreads) out[c] = in[c] / largest[0];
}

void solve(const float* in, float* out, int rows, int cols) {
  scale_rows<<<rows, kThreads>>>(in, out, cols);
}
